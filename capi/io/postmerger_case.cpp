#include "capi/io/postmerger_case.hpp"

#include <absl/strings/str_format.h>

#include <nlohmann/json.hpp>

#include "capi/io/case_priors.hpp"
#include "capi/io/postmerger_checks.hpp"
#include "capi/io/postmerger_gate.hpp"
#include "capi/io/postmerger_inspiral.hpp"
#include "capi/io/postmerger_model.hpp"
#include "capi/io/postmerger_ranges.hpp"
#include "capi/io/postmerger_time.hpp"
#include "lib/postmerger/oscillator.hpp"
#include "lib/postmerger/relations.hpp"

namespace knell::io {

using capi::concat;
using capi::kNotGiven;
using capi::length_of;
using postmerger::kFieldNames;
using postmerger::kOscillatorNames;
using postmerger::kSpectralTypeNames;

namespace {

/// Indexed by KNELL_PRESET_*.
constexpr std::array<std::string_view, 2> kPresetNames = {"default", "paper"};

knell_binary read_binary(const CaseTable& source) {
  knell_binary binary = defaults(knell_binary_init);
  binary.chirp_mass_msun = source.number("chirp_mass", kNotGiven);
  binary.lambda_tilde = source.number("lambda_tilde", kNotGiven);
  binary.mass_1_msun = source.number("mass_1", kNotGiven);
  binary.mass_2_msun = source.number("mass_2", kNotGiven);
  binary.lambda_1 = source.number("lambda_1", kNotGiven);
  binary.lambda_2 = source.number("lambda_2", kNotGiven);
  binary.radius_km = source.number("radius", kNotGiven);
  if (source.has("spectral_type")) {
    binary.spectral_type = source.choice("spectral_type", kSpectralTypeNames, 0);
  }
  return binary;
}

void record(const knell_prediction& prediction, const CaseTable& source) {
  source.record("chirp_mass", prediction.chirp_mass_msun);
  source.record("lambda_tilde", prediction.lambda_tilde);
  source.record("radius", prediction.radius_km);
  source.record("spectral_type", kSpectralTypeNames[prediction.spectral_type]);
  source.record("predicted_f_peak", prediction.f_peak_hz);
  source.record("predicted_f_spiral", prediction.f_spiral_hz);
  source.record("predicted_f_2m0", prediction.f_2m0_hz);
}

/// The nearest known key would be a poor hint for these.
void refuse_priors_of_absent_oscillators(const CaseTable& prior, Span<const int64_t> oscillators) {
  for (int64_t code = 0; code < length_of(kOscillatorNames); ++code) {
    if (std::count(oscillators.begin(), oscillators.end(), code) > 0) continue;
    for (const std::string_view field : kFieldNames) {
      const std::string name = concat(field, "_", kOscillatorNames[code]);
      capi::require(!prior.has(name), prior.where(name), ": '", kOscillatorNames[code],
                    "' is not among source.oscillators");
    }
  }
}

/// What the case says about the presets' priors.
struct Presets {
  explicit Presets(const CaseTable& top) {
    const CaseTable source = top.table("source");
    source.record("largest_residual_f_peak", postmerger::kLargestResiduals.peak_hz);
    source.record("largest_residual_f_spiral", postmerger::kLargestResiduals.spiral_hz);
    source.record("largest_residual_f_2m0", postmerger::kLargestResiduals.two_minus_zero_hz);
    const auto names =
        source.texts("oscillators", {kOscillatorNames.begin(), kOscillatorNames.end()});
    oscillators = within(source.where("oscillators"), [&] { return oscillators_named(names); });
    preset = top.table("prior").choice("preset", kPresetNames, KNELL_PRESET_DEFAULT);
    truncate_sigma = top.table("prior").number("truncate_sigma", kNotGiven);
  }

  std::vector<int64_t> oscillators;
  int64_t preset;
  double truncate_sigma;
};

std::vector<Parameter> named(Span<const int64_t> oscillators, Span<const knell_prior> priors) {
  std::vector<Parameter> parameters;
  for (const int64_t code : oscillators) {
    for (const std::string_view field : kFieldNames) {
      parameters.push_back({concat(field, "_", kOscillatorNames[code]), priors[parameters.size()]});
    }
  }
  return parameters;
}

void apply_stated_priors(const CaseTable& top, const Presets& presets,
                         std::vector<Parameter>& parameters) {
  const CaseTable prior = top.table("prior");
  refuse_priors_of_absent_oscillators(prior, presets.oscillators);
  if (auto time = merger_time_parameter(top.table("source"), prior)) parameters.push_back(*time);
  override_priors(prior, {"preset", "truncate_sigma"}, absl::MakeSpan(parameters));
  check_units(prior, parameters);
  require_possible_priors(prior, parameters);
}

/// These two fill in the parameters and the advisories about the source.
PostmergerParts read_with_exact_values(const CaseTable& top, Case& analysis) {
  const CaseTable source = top.table("source");
  const knell_binary binary = read_binary(source);
  const auto prediction =
      within(source.where(), [&] { return get<knell_prediction>(knell_binary_predict, &binary); });
  record(prediction, source);
  const Presets presets(top);
  analysis.parameters = within(top.where(), [&] {
    return postmerger_parameters(binary, presets.preset, presets.truncate_sigma,
                                 presets.oscillators);
  });
  apply_stated_priors(top, presets, analysis.parameters);
  analysis.advisories = advisories_of(prediction);
  Network network = read_network(top);
  if (prediction.f_peak_hz < network.options.minimum_frequency_hz ||
      prediction.f_peak_hz > network.options.maximum_frequency_hz) {
    analysis.advisories.push_back(absl::StrFormat(
        "the predicted f_peak, %.0f Hz, is outside the band of %g to %g Hz", prediction.f_peak_hz,
        network.options.minimum_frequency_hz, network.options.maximum_frequency_hz));
  }
  return {std::move(network), nullptr, nullptr};
}

PostmergerParts read_with_posterior(const CaseTable& top, Case& analysis) {
  const CaseTable source = top.table("source");
  const knell_binary binary = read_binary(source);
  const Presets presets(top);
  const knell_inspiral_options options = {sizeof(options), presets.preset, presets.truncate_sigma,
                                          binary.radius_km, binary.spectral_type};
  Network network = read_network(top);
  auto inspiral = read_inspiral(source, network, options, presets.oscillators, analysis.advisories);
  std::vector<knell_prior> priors(presets.oscillators.size() * kFieldNames.size());
  call(knell_inspiral_get_priors, inspiral.get(), priors.data(), length_of(priors));
  analysis.parameters = named(presets.oscillators, priors);
  apply_stated_priors(top, presets, analysis.parameters);
  std::ranges::copy(inspiral_columns(), std::back_inserter(analysis.derived));
  return {std::move(network), std::move(inspiral), nullptr};
}

}  // namespace

Case read_postmerger_case(const CaseTable& top) {
  top.allow({"model", "label", "source", "prior", "data", "detector", "sampler"});
  const CaseTable source = top.table("source");
  source.allow({"chirp_mass", "lambda_tilde", "mass_1", "mass_2", "lambda_1", "lambda_2", "radius",
                "inspiral_posterior", "inspiral_label", "redshift", "spectral_type", "oscillators",
                "geocent_time", "geocent_time_error", "ra", "dec", "psi"});
  Case analysis;
  analysis.derived = {{"spectral_peak"}};
  PostmergerParts parts = has_inspiral_posterior(source) ? read_with_posterior(top, analysis)
                                                         : read_with_exact_values(top, analysis);
  std::ranges::copy(parts.network.advisories, std::back_inserter(analysis.advisories));
  const double sample_rate_hz = parts.network.options.sample_rate_hz;
  parts.likelihood = make_gated_likelihood(top, parts.network, analysis);
  analysis.model = within(top.where(), [&] { return make_postmerger_model(std::move(parts)); });
  limit_frequencies(top.table("prior"), sample_rate_hz, absl::MakeSpan(analysis.parameters));
  return analysis;
}

std::vector<int64_t> oscillators_named(Span<const std::string> names) {
  std::vector<int64_t> codes;
  for (const std::string& name : names) {
    codes.push_back(
        static_cast<int64_t>(capi::index_of_name("oscillator", name, kOscillatorNames)));
  }
  return codes;
}

std::vector<Parameter> postmerger_parameters(const knell_binary& binary, int64_t preset,
                                             double truncate_sigma,
                                             Span<const int64_t> oscillators) {
  std::vector<knell_prior> priors(oscillators.size() * kFieldNames.size());
  call(knell_postmerger_get_priors, &binary, preset, truncate_sigma, oscillators.data(),
       length_of(oscillators), priors.data(), length_of(priors));
  return named(oscillators, priors);
}

std::vector<std::string> advisories_of(const knell_prediction& prediction) {
  using postmerger::kCalibrationMaximum;
  using postmerger::kCalibrationMinimum;
  std::vector<std::string> lines;
  const auto outside = [&](const char* name, double value, double low, double high) {
    lines.push_back(absl::StrFormat(
        "%s is %.5g, outside the %g to %g for which the frequency relations are calibrated", name,
        value, low, high));
  };
  if (prediction.chirp_mass_outside_calibration != 0) {
    outside("chirp_mass", prediction.chirp_mass_msun, kCalibrationMinimum.chirp_mass_msun,
            kCalibrationMaximum.chirp_mass_msun);
  }
  if (prediction.lambda_tilde_outside_calibration != 0) {
    outside("lambda_tilde", prediction.lambda_tilde, kCalibrationMinimum.lambda_tilde,
            kCalibrationMaximum.lambda_tilde);
  }
  if (prediction.prompt_collapse_likely != 0) {
    lines.push_back(absl::StrFormat(
        "lambda_tilde is %.5g; below about %g, prompt collapse is likely, which leaves no "
        "post-merger signal",
        prediction.lambda_tilde, postmerger::kPromptCollapseLambdaTilde));
  }
  return lines;
}

}  // namespace knell::io
