#include "capi/io/campaign/fit_record.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "capi/io/campaign/event.hpp"
#include "capi/io/result.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/postmerger/spectral_peak.hpp"

namespace knell::io {
namespace {

double seconds_on(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double to_milliseconds(double seconds) { return std::round(1000 * seconds) / 1000; }

/// It is given the case alone, and never the truth.
FitResult fit_case(const std::shared_ptr<const Case>& analysis) {
  const Owned<knell_sampler> sampler =
      create_sampler(*analysis, &fit_options_of(*analysis), nullptr);
  while (get<knell_progress>(knell_sampler_get_progress, sampler.get()).phase !=
         KNELL_PHASE_FINISHED) {
    call(knell_sampler_step, sampler.get());
  }
  return collect_result(analysis, sampler.get(), 0, nullptr);
}

double spectral_peak_hz(const Event& event) {
  const Json& data = event.analysis->resolved->at("data");
  const auto waveform = capi::complex_input(event.signal.data(), capi::length_of(event.signal), "");
  std::vector<Complex> scratch(postmerger::spectral_peak_scratch_size(waveform.size()));
  KissFourier fourier;
  return postmerger::spectral_peak_hz(waveform, data.at("sample_rate"),
                                      data.at("minimum_frequency"), data.at("maximum_frequency"),
                                      fourier, absl::MakeSpan(scratch));
}

/// Empty unless every parameter of the case was injected.
std::vector<double> true_point(const Event& event) {
  std::vector<double> point;
  for (const Parameter& parameter : event.analysis->parameters) {
    if (!event.truths.contains(parameter.name)) return {};
    point.push_back(event.truths.at(parameter.name));
  }
  return point;
}

void add_comparison(const Column& column, const knell_prior& prior, double truth, Json& cells) {
  double error = column.median - truth;
  if (prior.kind == KNELL_PRIOR_PERIODIC) {
    const double period = prior.maximum - prior.minimum;
    truth -= period * std::floor((truth - prior.minimum) / period);
    error -= period * std::round(error / period);
  }
  const auto below = std::ranges::count_if(column.draws, [&](double draw) { return draw < truth; });
  cells[column.name + "_error"] = error;
  cells[column.name + "_rank"] =
      static_cast<double>(below) / static_cast<double>(column.draws.size());
}

/// All of the evidence for oscillators would add 150 columns.
bool is_detail(std::string_view path) {
  return path.starts_with("evidence/") && (path.starts_with("evidence/subsets/") ||
                                           path.ends_with("_error") || path.ends_with("_limit"));
}

void add_posterior(const Study& study, const Event& event, const FitResult& result, Json& cells) {
  for (size_t k = 0; k < result.posterior.size(); ++k) {
    const Column& column = result.posterior[k];
    if (column.draws.empty()) continue;
    if (column.name == "log_likelihood") {
      cells["log_likelihood_max"] = std::ranges::max(column.draws);
    }
    if (std::ranges::count(study.quantities, column.name) == 0) continue;
    cells[column.name + "_median"] = column.median;
    cells[column.name + "_lower"] = column.lower;
    cells[column.name + "_upper"] = column.upper;
    cells[column.name + "_sigma"] = column.sigma;
    if (!event.truths.contains(column.name)) continue;
    add_comparison(column, prior_of(*event.analysis, k), event.truths.at(column.name), cells);
  }
  for (const auto& [path, value] : result.findings.entries) {
    if (is_detail(path)) continue;
    const std::string name = "result." + absl::StrReplaceAll(path, {{"/", "."}});
    if (const auto* whole = std::get_if<std::int64_t>(&value)) cells[name] = *whole;
    if (const auto* number = std::get_if<double>(&value)) cells[name] = *number;
  }
}

void add_truth(Event& event, Json& cells) {
  cells["injected_snr"] = event.snr;
  if (!event.signal.empty()) event.truths["spectral_peak"] = spectral_peak_hz(event);
  for (const auto& [name, value] : event.truths) cells[name + "_true"] = value;
  if (const std::vector<double> point = true_point(event); !point.empty()) {
    double log_likelihood_ratio = 0;
    event.analysis->model->evaluate(point, {&log_likelihood_ratio, 1}, nullptr);
    cells["log_likelihood_true"] = log_likelihood_ratio;
  }
}

std::string message_of(const Event& event, const FitResult& result) {
  std::vector<std::string> lines =
      absl::StrSplit(warn_outside_priors(event.analysis->parameters, true_point(event)), '\n');
  lines.insert(lines.begin(), result.why_unconverged);
  for (const auto* more : {&event.analysis->advisories, &result.findings.advisories}) {
    lines.insert(lines.end(), more->begin(), more->end());
  }
  std::erase(lines, "");
  return capi::join(lines, " | ");
}

void add_fit(const Study& study, const FitPlace& place, Json& cells) {
  Event event = make_event(study, study.sources[place.source], study.request_for(place));
  add_truth(event, cells);
  const FitResult result = fit_case(event.analysis);
  const knell_summary& summary = result.summary;
  cells["log_bayes_factor"] = summary.log_evidence;
  cells["log_bayes_factor_error"] = summary.log_evidence_error;
  cells["effective_draws"] = summary.effective_draws;
  cells["likelihood_calls"] = summary.likelihood_calls;
  add_posterior(study, event, result, cells);
  const bool converged = summary.verdict == KNELL_VERDICT_CONVERGED;
  if (converged && !event.signal.empty()) {
    cells["fitting_factor"] =
        event.analysis->model->fitting_factor(result.findings.median_signal, event.signal);
  }
  cells["message"] = message_of(event, result);
  const bool is_approximate = summary.verdict == KNELL_VERDICT_APPROXIMATE;
  cells["status"] = converged ? "converged" : is_approximate ? "approximate" : "unconverged";
}

}  // namespace

std::string record_fit(const Study& study, size_t fit) {
  const double cpu_start_s = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  const double wall_start_s = seconds_on(CLOCK_MONOTONIC);
  Json cells = Json::object();
  try {
    add_fit(study, study.place_of(fit), cells);
  } catch (const capi::Failure& failure) {
    if (failure.status() == KNELL_OUT_OF_MEMORY || failure.status() == KNELL_SYSTEM_ERROR) throw;
    cells["status"] = "failed";
    // Jobs may reach the same study by different paths.
    cells["message"] = absl::StrReplaceAll(
        failure.what(), {{study.path, std::filesystem::path(study.path).filename().string()}});
  }
  study.inputs.require_unchanged();
  cells["cpu_seconds"] = to_milliseconds(seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_start_s);
  cells["wall_seconds"] = to_milliseconds(seconds_on(CLOCK_MONOTONIC) - wall_start_s);
  return cells.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace knell::io
