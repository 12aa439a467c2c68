#include "lib/sampler/periodic_cut.hpp"

#include <array>
#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kArcs = 64;
using ArcMasses = std::array<double, kArcs>;

/// Calls `body(first_row, u)` on consecutive batches of u = Phi(z) from one column.
template <class Body>
void for_each_batch_on_circle(Rows<const double> points, size_t column, Body body) {
  std::array<double, 64> buffer{};
  for (size_t first = 0; first < points.count(); first += buffer.size()) {
    const Span<double> u(buffer.data(), std::min(buffer.size(), points.count() - first));
    for (size_t i = 0; i < u.size(); ++i) u[i] = points[first + i][column];
    math::normal_cdf(u, u);
    body(first, u);
  }
}

/// The mass near a cut, with an inverse-square falloff.
double crowding(const ArcMasses& masses, double cut) {
  constexpr double kReach = 0.05;
  double total = 0;
  for (size_t arc = 0; arc < kArcs; ++arc) {
    const double offset = (static_cast<double>(arc) + 0.5) / kArcs - cut;
    total += masses[arc] / (math::square(offset - std::round(offset)) + math::square(kReach));
  }
  return total;
}

}  // namespace

double choose_cut(Rows<const double> points, size_t column, Span<const double> weights,
                  double present_cut) {
  ArcMasses masses{};
  for_each_batch_on_circle(points, column, [&](size_t first, Span<double> u) {
    for (size_t i = 0; i < u.size(); ++i) {
      // In this order, a NaN gives the last arc too.
      masses[static_cast<size_t>(std::min(kArcs - 1.0, u[i] * kArcs))] += weights[first + i];
    }
  });
  // A new cut undoes what the flow has learnt, so it must halve the crowding.
  double best_cut = present_cut;
  double least = crowding(masses, present_cut) / 2;
  for (size_t arc = 0; arc < kArcs; ++arc) {
    const double cut = static_cast<double>(arc) / kArcs;
    const double value = crowding(masses, cut);
    if (value < least) {
      least = value;
      best_cut = cut;
    }
  }
  return best_cut;
}

void turn_circle(Rows<double> points, size_t column, double turns) {
  if (turns == 0) return;
  for_each_batch_on_circle(points, column, [&](size_t first, Span<double> u) {
    for (double& value : u) value = value + turns - std::floor(value + turns);
    math::normal_quantile(u, u);
    for (size_t i = 0; i < u.size(); ++i) points[first + i][column] = u[i];
  });
}

}  // namespace knell::sampler
