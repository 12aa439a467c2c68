// The post-merger source: relations, priors and waveforms.

#include "capi/api/inspiral.hpp"
#include "capi/api/prior.hpp"
#include "capi/boundary.hpp"
#include "lib/postmerger/priors.hpp"
#include "lib/postmerger/simulation.hpp"

using namespace knell;
using namespace knell::capi;
using namespace knell::postmerger;

namespace {

static_assert(KNELL_SPECTRAL_TYPE_III == static_cast<int>(SpectralType::kIII) &&
              KNELL_OSCILLATOR_HIGH == static_cast<int>(Oscillator::kHigh) &&
              KNELL_PRESET_PAPER == static_cast<int>(Preset::kPaper) &&
              KNELL_TYPE_SHARE_COUNT == kSpectralTypeNames.size() &&
              KNELL_PARAMETERS_PER_OSCILLATOR == kFieldCount);

/// These are far beyond any neutron star's.
constexpr double kLeastMassMsun = 0.1;
constexpr double kGreatestMassMsun = 10;
constexpr double kLeastLambdaTilde = 1e-3;
constexpr double kGreatestLambda = 1e6;

constexpr double kNarrowestCutSigmas = 1e-6;

void require_mass(double mass_msun, std::string_view name) {
  require(mass_msun >= kLeastMassMsun && mass_msun <= kGreatestMassMsun, name, " is ", mass_msun,
          "; expected ", kLeastMassMsun, " to ", kGreatestMassMsun, " solar masses");
}

bool has_masses(const knell_binary& stated) {
  return given(stated.mass_1_msun) || given(stated.mass_2_msun);
}

double chirp_mass_of(const knell_binary& stated) {
  require(given(stated.chirp_mass_msun) != has_masses(stated),
          "give either chirp_mass, or mass_1 and mass_2");
  if (!has_masses(stated)) {
    require_mass(stated.chirp_mass_msun, "chirp_mass");
    return stated.chirp_mass_msun;
  }
  require(given(stated.mass_1_msun) && given(stated.mass_2_msun), "give both mass_1 and mass_2");
  require_mass(stated.mass_1_msun, "mass_1");
  require_mass(stated.mass_2_msun, "mass_2");
  return chirp_mass_msun(stated.mass_1_msun, stated.mass_2_msun);
}

double lambda_tilde_of(const knell_binary& stated) {
  const bool has_lambdas = given(stated.lambda_1) || given(stated.lambda_2);
  require(given(stated.lambda_tilde) != has_lambdas,
          "give either lambda_tilde, or lambda_1 and lambda_2");
  if (!has_lambdas) {
    require_between(stated.lambda_tilde, kLeastLambdaTilde, kGreatestLambda, "lambda_tilde");
    return stated.lambda_tilde;
  }
  require(has_masses(stated) && given(stated.lambda_1) && given(stated.lambda_2),
          "give all of lambda_1, lambda_2, mass_1 and mass_2, or else lambda_tilde");
  require_between(stated.lambda_1, 0, kGreatestLambda, "lambda_1");
  require_between(stated.lambda_2, 0, kGreatestLambda, "lambda_2");
  const auto binary =
      binary_of({stated.mass_1_msun, stated.lambda_1}, {stated.mass_2_msun, stated.lambda_2});
  require(binary.ok() && binary->validate().ok(), "lambda_1 is ", stated.lambda_1, " and lambda_2 ",
          stated.lambda_2, "; expected one of them to be above 0");
  return binary->lambda_tilde;
}

knell_prediction predict(const knell_binary& stated) {
  const Binary binary = {chirp_mass_of(stated), lambda_tilde_of(stated)};
  const double mean_mass_msun = has_masses(stated) ? (stated.mass_1_msun + stated.mass_2_msun) / 2
                                                   : equal_mass_msun(binary.chirp_mass_msun);
  require_radius_and_type(stated.radius_km, stated.spectral_type);
  const double radius_km = given(stated.radius_km)
                               ? stated.radius_km
                               : radius_from_lambda_km(mean_mass_msun, binary.lambda_tilde);
  const Frequencies frequencies = predicted_frequencies(binary);
  const Advisories care = advisories(binary);
  return {binary.chirp_mass_msun,
          binary.lambda_tilde,
          radius_km,
          stated.spectral_type == KNELL_SPECTRAL_TYPE_DERIVE
              ? static_cast<int64_t>(spectral_type(mean_mass_msun, radius_km))
              : stated.spectral_type,
          frequencies.peak_hz,
          frequencies.spiral_hz,
          frequencies.two_minus_zero_hz,
          care.chirp_mass_outside_calibration,
          care.lambda_tilde_outside_calibration,
          care.prompt_collapse_likely};
}

}  // namespace

Vector<Oscillator> knell::capi::oscillators_of(const int64_t* codes, int64_t count) {
  require_within(count, 1, kMaxOscillators, "the number of oscillators");
  Vector<Oscillator> oscillators;
  for (const int64_t code : array(codes, count, "oscillators")) {
    require_within(code, KNELL_OSCILLATOR_PEAK, KNELL_OSCILLATOR_HIGH, "an oscillator");
    require(std::count(codes, codes + count, code) == 1, "oscillators has '",
            kOscillatorNames[code], "' twice");
    oscillators.push_back(static_cast<Oscillator>(code));
  }
  return oscillators;
}

PriorSettings knell::capi::prior_settings_of(int64_t preset, double truncate_sigma) {
  require_within(preset, KNELL_PRESET_DEFAULT, KNELL_PRESET_PAPER, "preset");
  PriorSettings settings;
  settings.preset = static_cast<Preset>(preset);
  if (given(truncate_sigma)) {
    require(truncate_sigma >= kNarrowestCutSigmas, "truncate_sigma is ", truncate_sigma,
            "; expected ", kNarrowestCutSigmas, " or more, or inf for no cut");
    settings.truncate_sigma = truncate_sigma;
  }
  return settings;
}

void knell::capi::require_radius_and_type(double radius_km, int64_t spectral_type) {
  require(!given(radius_km) || (radius_km >= 5 && radius_km <= 50), "radius is ", radius_km,
          "; expected a neutron star's, 5 to 50 km");
  require_within(spectral_type, KNELL_SPECTRAL_TYPE_DERIVE, KNELL_SPECTRAL_TYPE_III,
                 "spectral_type");
}

knell_status knell_binary_init(knell_binary* binary, int64_t size, knell_error* error) {
  const knell_binary defaults = {.size = sizeof(knell_binary),
                                 .chirp_mass_msun = kNotGiven,
                                 .lambda_tilde = kNotGiven,
                                 .mass_1_msun = kNotGiven,
                                 .mass_2_msun = kNotGiven,
                                 .lambda_1 = kNotGiven,
                                 .lambda_2 = kNotGiven,
                                 .radius_km = kNotGiven,
                                 .spectral_type = KNELL_SPECTRAL_TYPE_DERIVE};
  return initialise(binary, size, defaults, error);
}

knell_status knell_binary_predict(const knell_binary* binary, knell_prediction* prediction,
                                  knell_error* error) {
  return guard(error, [&] { deref(prediction, "prediction") = predict(sized(binary, "binary")); });
}

knell_status knell_postmerger_get_priors(const knell_binary* binary, int64_t preset,
                                         double truncate_sigma, const int64_t* oscillators,
                                         int64_t oscillator_count, knell_prior* priors,
                                         int64_t dimension, knell_error* error) {
  return guard(error, [&] {
    const knell_prediction predicted = predict(sized(binary, "binary"));
    PriorSettings settings = prior_settings_of(preset, truncate_sigma);
    settings.binary = {predicted.chirp_mass_msun, predicted.lambda_tilde};
    settings.spectral_type = static_cast<SpectralType>(predicted.spectral_type);
    const Vector<Oscillator> chosen = oscillators_of(oscillators, oscillator_count);
    const auto result = rows(priors, dimension, chosen.size(), kFieldCount, "priors").flat();

    Vector<Prior> made(result.size());
    require(make_priors(settings, chosen, absl::MakeSpan(made)).ok(), "chirp_mass ",
            predicted.chirp_mass_msun, " (solar masses) and lambda_tilde ", predicted.lambda_tilde,
            " predict f_peak = ", std::round(predicted.f_peak_hz),
            " Hz, for which some oscillator has no prior between 0 and 5 kHz",
            predicted.f_peak_hz > 3500 ? "; leave out `high`, which lies above the peak" : "");
    std::transform(made.begin(), made.end(), result.begin(), to_c);
  });
}

knell_status knell_postmerger_get_waveform(const double* point, int64_t dimension,
                                           double sample_rate_hz, double* waveform, int64_t length,
                                           knell_error* error) {
  return guard(error, [&] {
    const Span<const double> parameters = array(point, dimension, "point");
    require(is_point_size(dimension), "dimension is ", dimension,
            "; expected 5, 10, 15 or 20, or one more for a merger time");
    require_finite(parameters, "point");
    require_positive(sample_rate_hz, "sample_rate_hz");
    value_of(postmerger::waveform(parameters, sample_rate_hz,
                                  complex_output(waveform, length, "waveform")));
    require_computed(array(waveform, length, "waveform"), "point or sample_rate_hz");
  });
}

knell_status knell_postmerger_resample(const double* time_s, int64_t count, const double* strain,
                                       int64_t strain_length, double sample_rate_hz,
                                       double* waveform, int64_t length, knell_error* error) {
  return guard(error, [&] {
    const Simulation simulation = {array(time_s, count, "time_s"),
                                   complex_input(strain, strain_length, "strain")};
    rows(strain, strain_length, count, 2, "strain");
    require_finite(simulation.time_s, "time_s");
    const bool increases =
        std::adjacent_find(time_s, time_s + count, std::greater_equal()) == time_s + count;
    require(count >= 4 && increases, "time_s must hold four or more increasing times");
    require(sample_rate_hz >= kMinResamplingRateHz && std::isfinite(sample_rate_hz),
            "the sample rate is ", sample_rate_hz, " Hz; a remnant's signal needs at least ",
            kMinResamplingRateHz, " Hz");
    require(merger_index(simulation).ok(),
            "the waveform has no merger: it never turns faster than ", kMinMergerFrequencyHz,
            " Hz");
    const Block scratch(resampling_scratch_size(simulation));
    value_of(resample_from_merger(simulation, sample_rate_hz, scratch.arena(),
                                  complex_output(waveform, length, "waveform")));
    require_computed(array(waveform, length, "waveform"), "the waveform's times or strain");
  });
}
