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

/// `parameter` is null for a column that is not one.
void fill_column(Rows<const double> table, size_t index, const Parameter* parameter,
                 Column& column) {
  column.draws.resize(table.count());
  for (size_t i = 0; i < table.count(); ++i) column.draws[i] = table[i][index];
  std::vector<double> sorted = column.draws;
  if (sorted.empty()) return;
  if (parameter != nullptr && parameter->prior.kind == KNELL_PRIOR_PERIODIC) {
    unwrap(parameter->prior, absl::MakeSpan(sorted));
  }
  std::sort(sorted.begin(), sorted.end());
  column.lower = math::quantile_of_sorted(sorted, 0.05);
  column.median = math::quantile_of_sorted(sorted, 0.5);
  column.upper = math::quantile_of_sorted(sorted, 0.95);
}

std::vector<Column> named_columns(const Case& analysis) {
  std::vector<Column> columns;
  const auto add = [&](const std::string& name) { columns.emplace_back().name = name; };
  for (const Parameter& parameter : analysis.parameters) add(parameter.name);
  add("log_likelihood");
  add("log_prior");
  for (const std::string& name : analysis.derived_names) add(name);
  return columns;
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
    fill_column(table, k, k < parameters.size() ? &parameters[k] : nullptr, result.posterior[k]);
  });
  if (table.count() == 0) return result;

  std::vector<double> points(table.count() * parameters.size());
  const Rows<double> draws(points.data(), table.count(), parameters.size());
  for (size_t i = 0; i < table.count(); ++i) copy(table[i].first(draws.width()), draws[i]);
  result.reconstruction = result.analysis->model->reconstruct(draws, pool);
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
    } else if (column.name != "log_prior") {
      text += describe(column);
    }
  }
  const knell_summary& summary = result.summary;
  absl::StrAppendFormat(&text, "\n%-28s %10.2f   +- %.2f against noise alone\n", "ln Bayes factor",
                        summary.log_evidence, summary.log_evidence_error);
  if (result.fitting_factor) {
    absl::StrAppendFormat(&text, "%-28s %10.4f   of the median waveform\n", "fitting factor",
                          *result.fitting_factor);
  }
  absl::StrAppendFormat(&text, "%d draws (%.0f effective) from %d likelihood calls in %.1f s\n",
                        summary.draw_count, summary.effective_draws, summary.likelihood_calls,
                        result.sampling_time_s);
  return text;
}

}  // namespace knell::io
