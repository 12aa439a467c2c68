#include "capi/io/result.hpp"

#include <absl/strings/str_format.h>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::io {
namespace {

/// Moves each draw by whole periods to lie within half a period of their circular mean, so that
/// an interval may span the prior's join.
void unwrap(const knell_prior& prior, Span<double> draws) {
  const double period = prior.maximum - prior.minimum;
  Complex resultant = 0;
  for (const double draw : draws) resultant += math::phasor((draw - prior.minimum) / period);
  const double turns = math::atan2(resultant.imag(), resultant.real()) / math::kTwoPi;
  const double centre = prior.minimum + period * (turns - std::floor(turns));
  for (double& draw : draws) draw -= period * std::round((draw - centre) / period);
}

void fill_column(Rows<const double> table, size_t index, const knell_prior& prior, Column& column) {
  column.draws.resize(table.count());
  for (size_t i = 0; i < table.count(); ++i) column.draws[i] = table[i][index];
  std::vector<double> sorted = column.draws;
  if (sorted.empty()) return;
  if (prior.kind == KNELL_PRIOR_PERIODIC) unwrap(prior, absl::MakeSpan(sorted));
  std::sort(sorted.begin(), sorted.end());
  column.lower = math::quantile_of_sorted(sorted, 0.05);
  column.median = math::quantile_of_sorted(sorted, 0.5);
  column.upper = math::quantile_of_sorted(sorted, 0.95);
  if (sorted.size() > 1) column.sigma = std::sqrt(math::variance(sorted));
}

void add_trace(const knell_sampler* sampler, Findings& findings) {
  std::vector<double> steps(size_t{KNELL_TRACE_MAX_ROWS} * KNELL_TRACE_COLUMN_COUNT);
  const size_t count =
      get<int64_t>(knell_sampler_get_trace, sampler, steps.data(), capi::length_of(steps));
  if (count == 0) return;
  findings.add_columns("diagnostics/trace",
                       {"likelihood_calls", "inverse_temperature", "log_likelihood/lower",
                        "log_likelihood/median", "log_likelihood/upper", "effective_draws"},
                       {steps.data(), count, KNELL_TRACE_COLUMN_COUNT});
}

/// Shows two or three digits of the interval's width.
std::string describe(const Column& column) {
  int decimals = 0;
  for (double width = column.upper - column.lower; width < 20 && decimals < 6; width *= 10) {
    ++decimals;
  }
  return absl::StrFormat("%-28s %10.*f   %10.*f to %.*f\n", column.name, decimals, column.median,
                         decimals, column.lower, decimals, column.upper);
}

}  // namespace

knell_prior prior_of(const Case& analysis, size_t column) {
  if (column < analysis.parameters.size()) return analysis.parameters[column].prior;
  const size_t first_derived = analysis.parameters.size() + 2;
  const double period =
      column < first_derived ? 0 : analysis.derived[column - first_derived].period;
  return {period > 0 ? KNELL_PRIOR_PERIODIC : KNELL_PRIOR_UNIFORM, 0, period, 0, 1};
}

std::vector<Column> named_columns(const Case& analysis) {
  std::vector<Column> columns;
  const auto add = [&](const std::string& name, bool is_in_summary) {
    columns.emplace_back().name = name;
    columns.back().is_in_summary = is_in_summary;
  };
  for (const Parameter& parameter : analysis.parameters) add(parameter.name, true);
  add("log_likelihood", true);
  add("log_prior", false);
  for (const Derived& derived : analysis.derived) add(derived.name, !derived.is_label);
  return columns;
}

FitResult collect_result(std::shared_ptr<const Case> analysis, const knell_sampler* sampler,
                         double sampling_time_s, const knell_pool* pool) {
  FitResult result;
  result.analysis = std::move(analysis);
  result.options = defaults(knell_sampler_options_init);
  call(knell_sampler_get_options, sampler, &result.options);
  result.summary = get<knell_summary>(knell_sampler_get_summary, sampler);
  result.sampling_time_s = sampling_time_s;
  result.posterior = named_columns(*result.analysis);
  capi::require(result.summary.column_count == capi::length_of(result.posterior),
                "the sampler was not made from this case");

  std::vector<double> cells(result.summary.draw_count * result.summary.column_count);
  try {
    call(knell_sampler_get_draws, sampler, cells.data(), capi::length_of(cells));
  } catch (const capi::Failure& failure) {
    if (failure.status() != KNELL_NOT_CONVERGED) throw;
    result.why_unconverged = failure.what();
  }
  const Rows<const double> table(cells.data(), result.summary.draw_count, result.posterior.size());
  const std::vector<Parameter>& parameters = result.analysis->parameters;
  for_each_index(pool, table.width(), [&](size_t k) {
    fill_column(table, k, prior_of(*result.analysis, k), result.posterior[k]);
  });
  if (table.count() == 0) {
    add_trace(sampler, result.findings);
    return result;
  }

  std::vector<double> points(table.count() * parameters.size());
  const Rows<double> draws(points.data(), table.count(), parameters.size());
  for (size_t i = 0; i < table.count(); ++i) copy(table[i].first(draws.width()), draws[i]);
  const double log_bayes_factor = result.summary.log_evidence;
  result.findings =
      result.analysis->model->examine({sampler, parameters, table, draws, log_bayes_factor}, pool);
  add_trace(sampler, result.findings);
  if (log_bayes_factor < 0) {
    result.findings.advisories.emplace_back(
        "the Bayes factor favours noise alone: the data show no signal from within the prior, and "
        "the draws describe no source");
  }
  return result;
}

std::string describe(const FitResult& result) {
  if (!result.why_unconverged.empty()) return result.why_unconverged + "\n";
  const std::vector<Parameter>& parameters = result.analysis->parameters;
  std::string text = absl::StrFormat("%-28s %10s   %18s\n", "", "median", "90% interval");
  for (size_t k = 0; k < result.posterior.size(); ++k) {
    const Column& column = result.posterior[k];
    if (k < parameters.size() && parameters[k].fixed()) {
      absl::StrAppendFormat(&text, "%-28s %10g   %10s\n", column.name, column.median, "fixed");
    } else if (column.is_in_summary) {
      text += describe(column);
    }
  }
  const knell_summary& summary = result.summary;
  if (summary.verdict == KNELL_VERDICT_APPROXIMATE) {
    text += "\nThese draws are approximate, and give no evidence. The method flow corrects them.\n";
  } else {
    absl::StrAppendFormat(&text, "\n%-28s %10.2f   +- %.3f against noise alone\n",
                          "ln Bayes factor", summary.log_evidence, summary.log_evidence_error);
  }
  if (result.fitting_factor) {
    absl::StrAppendFormat(&text, "%-28s %10.4f   of the median waveform\n", "fitting factor",
                          *result.fitting_factor);
  }
  text += result.findings.description;
  absl::StrAppendFormat(&text, "%d draws (%.0f effective) from %d likelihood calls in %.1f s\n",
                        summary.draw_count, summary.effective_draws, summary.likelihood_calls,
                        result.sampling_time_s);
  for (const std::string& advice : result.findings.advisories) text += "warning: " + advice + "\n";
  return text;
}

}  // namespace knell::io
