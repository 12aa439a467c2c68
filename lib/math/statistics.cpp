#include "lib/math/statistics.hpp"

#include <cmath>
#include <numeric>

#include "lib/math/elementary.hpp"

namespace knell::math {
namespace {

double covariance(Span<const double> a, Span<const double> b) {
  const double mean_a = mean(a);
  const double mean_b = mean(b);
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) total += (a[i] - mean_a) * (b[i] - mean_b);
  return total / static_cast<double>(a.size() - 1);
}

}  // namespace

double sum(Span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double mean(Span<const double> values) { return sum(values) / static_cast<double>(values.size()); }

double variance(Span<const double> values) { return covariance(values, values); }

double correlation(Span<const double> a, Span<const double> b) {
  const double scale = std::sqrt(variance(a)) * std::sqrt(variance(b));
  return scale > 0 ? covariance(a, b) / scale : 0;
}

double normalise_log_weights(Span<double> weights) {
  const double largest = *std::max_element(weights.begin(), weights.end());
  if (largest == -kInfinity) {
    fill(weights, 0.0);
    return -kInfinity;
  }
  for (double& weight : weights) weight -= largest;
  exp(weights, weights);
  const double total = sum(weights);
  // Dropping what cannot matter keeps the weights and their squares clear of slow subnormals.
  for (double& weight : weights) weight = weight < 1e-100 ? 0 : weight / total;
  return largest + log(total);
}

double effective_sample_size(Span<const double> weights) {
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  return squares > 0 ? square(sum(weights)) / squares : 0;
}

double quantile_of_sorted(Span<const double> sorted, double level) {
  const double position = level * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (position - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

}  // namespace knell::math
