#include "lib/sampler/journal.hpp"

namespace knell::sampler {
namespace {

/// Reorders the values.
double order_statistic(Span<double> values, double level) {
  double* wanted = values.begin() + static_cast<size_t>(level * static_cast<double>(values.size()));
  std::nth_element(values.begin(), wanted, values.end());
  return *wanted;
}

}  // namespace

void Journal::record(const Progress& progress, Span<const double> log_likelihoods,
                     Span<double> scratch) {
  if (progress.phase == Phase::kPrior) return;
  const Rows<double> kept = progress.phase == Phase::kFinished ? steps_.next_kept() : steps_.next();
  if (kept.count() == 0) return;

  const Span<double> row = kept[0];
  row[kLikelihoodCalls] = static_cast<double>(progress.likelihood_calls);
  row[kInverseTemperature] = progress.inverse_temperature;
  copy(log_likelihoods, scratch);
  row[kLowerLogLikelihood] = order_statistic(scratch, 0.05);
  row[kMedianLogLikelihood] = order_statistic(scratch, 0.5);
  row[kUpperLogLikelihood] = order_statistic(scratch, 0.95);
  row[kEffectiveDraws] = progress.effective_draws;
}

}  // namespace knell::sampler
