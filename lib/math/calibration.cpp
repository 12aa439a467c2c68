#include "lib/math/calibration.hpp"

#include <algorithm>

#include "lib/math/elementary.hpp"

namespace knell::math {

double kolmogorov_distance(Span<const double> sorted_ranks) {
  const auto count = static_cast<double>(sorted_ranks.size());
  double distance = 0;
  for (size_t i = 0; i < sorted_ranks.size(); ++i) {
    const double above_step = sorted_ranks[i] - static_cast<double>(i) / count;
    distance = std::max({distance, above_step, 1 / count - above_step});
  }
  return distance;
}

double kolmogorov_p_value(double distance, size_t count) {
  const auto n = static_cast<double>(count);
  const double scaled = std::sqrt(n) * distance;
  // Kolmogorov's limit, with Vrbik's (2018) correction for finite n.
  const double x = scaled + 1 / (6 * std::sqrt(n)) + (scaled - 1) / (4 * n);
  // Below this the p-value is 1 to 1e-12. Above it, so many terms are as good.
  constexpr double kLeastX = 0.2;
  constexpr int kTermCount = 24;
  if (x < kLeastX) return 1;
  double series = 0;
  for (int k = kTermCount; k >= 1; --k) series = exp(-2 * square(k * x)) - series;
  return std::min(1.0, 2 * series);
}

double combined_p_value(Span<const double> p_values) {
  double x = 0;
  for (const double p_value : p_values) {
    if (p_value <= 0) return 0;
    x -= log(p_value);
  }
  // 2x is chi-squared with two degrees of freedom for each, whose tail is a Poisson sum.
  double term = exp(-x);
  double tail = 0;
  for (size_t k = 1; k <= p_values.size(); ++k) {
    tail += term;
    term *= x / static_cast<double>(k);
  }
  return std::min(1.0, tail);
}

size_t binomial_quantile(double level, size_t count, double success_probability) {
  const double p = success_probability;
  if (p <= 0) return 0;
  if (p >= 1) return count;
  const auto n = static_cast<double>(count);
  // The mass below ten standard deviations under the mean is negligible.
  double k = std::max(0.0, std::floor(n * p - 10 * std::sqrt(n * p * (1 - p)) - 10));
  double mass = exp(log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1) + k * log(p) +
                    (n - k) * log(1 - p));
  for (double below = mass; below < level && k < n; ++k) {
    mass *= (n - k) / (k + 1) * p / (1 - p);
    below += mass;
  }
  return static_cast<size_t>(k);
}

}  // namespace knell::math
