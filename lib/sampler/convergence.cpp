#include "lib/sampler/convergence.hpp"

#include <array>
#include <cmath>

#include "lib/sampler/settings.hpp"

namespace knell::sampler {
namespace {

/// One value for each parameter, and one for ln L.
template <class T>
using PerQuantity = std::array<T, kMaxDimension + 1>;

/// Sums for a mean and a variance. Callers subtract a typical value first, to keep their digits.
struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value) {
    count += 1;
    sum += value;
    squares += value * value;
  }
  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double variance() const { return (squares - sum * mean()) / (count - 1); }
};

/// The central 90% of a quantity, roughly, from the latest snapshot.
std::pair<double, double> central_range(const Trace& trace, size_t quantity) {
  std::array<double, 256> storage{};
  const Span<double> values(storage.data(), std::min(storage.size(), trace.chains()));
  const Rows<const double> latest =
      trace.rows().slice((trace.size() - 1) * trace.chains(), trace.chains());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = latest[i * latest.count() / values.size()][quantity];
  const size_t tail = values.size() / 20;
  std::nth_element(values.begin(), values.begin() + tail, values.end());
  const double low = values[tail];
  std::nth_element(values.begin(), values.end() - 1 - tail, values.end());
  return {low, values[values.size() - 1 - tail]};
}

}  // namespace

Mixing measure_mixing(const Trace& trace) {
  const Rows<const double> rows = trace.rows();
  const size_t half = trace.size() / 2;
  PerQuantity<Moments> draws{}, chain_means{}, chain_changes{};
  PerQuantity<std::pair<double, double>> ranges{};
  for (size_t q = 0; q < rows.width(); ++q) ranges[q] = central_range(trace, q);
  for (size_t chain = 0; chain < trace.chains(); ++chain) {
    for (size_t q = 0; q < rows.width(); ++q) {
      const auto [low, high] = ranges[q];
      double total = 0;
      double change = 0;
      for (size_t snapshot = 0; snapshot < trace.size(); ++snapshot) {
        const double value = rows[snapshot * trace.chains() + chain][q];
        const double clipped = std::clamp(value, low, high) - low;
        draws[q].add(clipped);
        total += clipped;
        if (snapshot < half) change -= value;
        if (snapshot >= trace.size() - half) change += value;
      }
      chain_means[q].add(total / static_cast<double>(trace.size()));
      chain_changes[q].add(change);
    }
  }

  const auto chains = static_cast<double>(trace.chains());
  Mixing worst = {.effective_draws = static_cast<double>(rows.count())};
  for (size_t q = 0; q < rows.width(); ++q) {
    if (chain_means[q].variance() > 0) {
      const double effective = chains * draws[q].variance() / chain_means[q].variance();
      worst.effective_draws = std::min(worst.effective_draws, effective);
    }
    if (chain_changes[q].variance() > 0) {
      const double error = std::sqrt(chain_changes[q].variance() / chains);
      worst.drift = std::max(worst.drift, std::abs(chain_changes[q].mean()) / error);
    }
  }
  return worst;
}

double largest_correlation(Rows<const double> before, Rows<const double> after) {
  PerQuantity<Moments> sums{}, differences{};
  for (size_t i = 0; i < before.count(); ++i) {
    for (size_t q = 0; q < before.width(); ++q) {
      sums[q].add(after[i][q] + before[i][q] - 2 * before[0][q]);
      differences[q].add(after[i][q] - before[i][q]);
    }
  }
  // Var(a +- b) = Var a + Var b +- 2 Cov(a, b), and the two variances are equal in equilibrium.
  double largest = 0;
  for (size_t q = 0; q < before.width(); ++q) {
    const double total = sums[q].variance() + differences[q].variance();
    if (total > 0) largest = std::max(largest, 1 - 2 * differences[q].variance() / total);
  }
  return largest;
}

}  // namespace knell::sampler
