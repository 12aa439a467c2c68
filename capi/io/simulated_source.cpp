#include "capi/io/simulated_source.hpp"

#include "capi/io/case_folder.hpp"
#include "capi/io/postmerger_case.hpp"
#include "capi/io/postmerger_ranges.hpp"
#include "capi/io/waveform_file.hpp"
#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using capi::concat;
using capi::given;
using capi::length_of;
using capi::require;
using postmerger::kFieldCount;

namespace {

/// The analytic model's binary, where none is stated.
constexpr double kTypicalMassMsun = 1.35;
constexpr double kTypicalLambdaTilde = 800;

/// Indexed by oscillator: round values near those that fits to simulated remnants give.
std::array<std::array<double, kFieldCount>, 4> typical_oscillators(const knell_prediction& at) {
  return {{{-20.4, -2.2, at.f_peak_hz, -0.5, 0},
           {-20.3, -3.0, at.f_spiral_hz, 0, 1},
           {-21.0, -2.5, at.f_2m0_hz, 0, 2},
           {-20.8, -2.8, std::min(2 * at.f_peak_hz - at.f_2m0_hz, 4900.0), 0, -1}}};
}

bool has_mass(const knell_binary& binary) {
  return given(binary.chirp_mass_msun) || given(binary.mass_1_msun) || given(binary.mass_2_msun);
}

bool has_tides(const knell_binary& binary) {
  return given(binary.lambda_tilde) || given(binary.lambda_1) || given(binary.lambda_2);
}

void assume_equal_masses(double mass_msun, SimulatedSource& source) {
  source.binary.mass_1_msun = source.binary.mass_2_msun = mass_msun;
  source.notes.push_back(concat("assumed two stars of ", mass_msun, " solar masses"));
}

/// Also refuses a binary for which the case would have no priors.
void name_parameters(SimulatedSource& source) {
  source.parameters = postmerger_parameters(source.binary, KNELL_PRESET_DEFAULT, capi::kNotGiven,
                                            oscillators_named(source.oscillators));
}

void make_analytic(const knell_simulation_options& options, SimulatedSource& source) {
  require(!given(options.distance_mpc),
          "the analytic model has no distance; give an SNR, or set its amplitudes");
  require(!given(options.total_mass_msun) && !given(options.waveform_format),
          "a total mass or a format is only for a waveform file");
  if (!has_mass(source.binary)) assume_equal_masses(kTypicalMassMsun, source);
  if (!has_tides(source.binary)) {
    source.binary.lambda_tilde = kTypicalLambdaTilde;
    source.notes.push_back(concat("assumed lambda_tilde = ", kTypicalLambdaTilde));
  }
  name_parameters(source);
  const auto typical =
      typical_oscillators(get<knell_prediction>(knell_binary_predict, &source.binary));
  std::vector<double>& point = source.point;
  for (const int64_t code : oscillators_named(source.oscillators)) {
    point.insert(point.end(), typical[code].begin(), typical[code].end());
  }
  set_parameters(options.parameters, source.parameters, absl::MakeSpan(point));
  const double nyquist_hz = options.sample_rate_hz / 2;
  for (size_t k = postmerger::kFrequency; k < point.size(); k += kFieldCount) {
    require(std::abs(point[k]) < nyquist_hz, source.parameters[k].name, " is ", point[k],
            " Hz, beyond the Nyquist frequency of ", nyquist_hz, " Hz");
  }
  for (size_t k = 0; k < point.size(); ++k) {
    require_possible_value(k, point[k], source.parameters[k].name);
  }
  call(knell_postmerger_get_waveform, point.data(), length_of(point), options.sample_rate_hz,
       source.waveform.data(), length_of(source.waveform));
}

WaveformOptions reading_options(const knell_simulation_options& options) {
  WaveformOptions reading;
  if (given(options.waveform_format)) {
    reading.format = static_cast<WaveformFormat>(
        capi::index_of_name("format", options.waveform_format, kWaveformFormatNames));
  }
  if (given(options.total_mass_msun)) reading.total_mass_msun = options.total_mass_msun;
  return reading;
}

void fill_from_metadata(const WaveformMetadata& metadata, SimulatedSource& source) {
  if (!has_mass(source.binary)) {
    if (metadata.mass_1_msun && metadata.mass_2_msun) {
      source.binary.mass_1_msun = *metadata.mass_1_msun;
      source.binary.mass_2_msun = *metadata.mass_2_msun;
    } else {
      require(metadata.total_mass_msun.has_value(),
              "it does not state the masses; give the chirp mass, or both masses");
      assume_equal_masses(*metadata.total_mass_msun / 2, source);
    }
  }
  if (!has_tides(source.binary)) {
    require(metadata.lambda_tilde.has_value(),
            "it does not state lambda_tilde; give that, or both stars' deformabilities");
    source.binary.lambda_tilde = *metadata.lambda_tilde;
  }
}

void read_simulation(const knell_simulation_options& options, SimulatedSource& source) {
  require(!given(options.parameters), "parameters can be set only for the analytic model");
  require(given(options.snr) || given(options.distance_mpc),
          "a waveform file needs an SNR or a distance");
  const WaveformFile file =
      checked(read_waveform_file(options.waveform_path, reading_options(options)));
  within(options.waveform_path, [&] {
    fill_from_metadata(file.metadata, source);
    require(file.distance_mpc || !given(options.distance_mpc), file.why_no_distance);
  });
  name_parameters(source);
  source.distance_mpc = file.distance_mpc.value_or(capi::kNotGiven);
  if (file.mirrored) source.notes.emplace_back("changed the sign of hx to turn as the model does");
  call(knell_postmerger_resample, file.time_s.data(), length_of(file.time_s),
       reinterpret_cast<const double*>(file.strain.data()), 2 * length_of(file.strain),
       options.sample_rate_hz, source.waveform.data(), length_of(source.waveform));
}

}  // namespace

SimulatedSource make_source(const knell_simulation_options& options, const knell_binary& binary,
                            size_t sample_count) {
  require(!given(options.snr) || !given(options.distance_mpc),
          "give an SNR or a distance, not both");
  if (given(options.distance_mpc)) capi::require_positive(options.distance_mpc, "the distance");
  SimulatedSource source;
  source.binary = binary;
  source.oscillators =
      split_list(options.oscillators, capi::join(postmerger::kOscillatorNames).c_str());
  source.waveform.resize(sample_count);
  given(options.waveform_path) ? read_simulation(options, source) : make_analytic(options, source);
  return source;
}

}  // namespace knell::io
