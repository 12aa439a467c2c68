#pragma once

#include "lib/math/random.hpp"
#include "lib/postmerger/amplitude_prior.hpp"
#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

/// With its amplitude integrated out, an oscillator has four *collapsed coordinates*: the normal
/// coordinates of its shape, and its scale coordinate (see AmplitudePrior).
enum Coordinate : size_t {
  kDampingCoordinate,
  kFrequencyCoordinate,
  kDriftCoordinate,
  kScaleCoordinate,
  kCollapsedCount,
};
inline constexpr std::array kShapeFields = {kLog10DampingTime, kFrequency, kDrift};
inline constexpr size_t kMaxCollapsedCount = kMaxOscillators * kCollapsedCount;

/// Copies a column of at most kMaxLanes rows into lanes, and returns those in use.
inline Span<double> gather(Rows<const double> rows, size_t column, PerLane<double>& lanes) {
  for (size_t lane = 0; lane < rows.count(); ++lane) lanes[lane] = rows[lane][column];
  return {lanes.data(), rows.count()};
}

/// The likelihood and priors, as the model's moves see them.
struct CollapsedModel {
  NetworkWeights weights;
  Span<const Prior> priors;
  std::array<AmplitudePrior, kMaxOscillators> amplitude_priors;

  [[nodiscard]] size_t oscillator_count() const { return priors.size() / kFieldCount; }
  [[nodiscard]] const Prior& prior(size_t oscillator, Field field) const {
    return priors[oscillator * kFieldCount + field];
  }

  /// Writes the collapsed coordinates of at most kMaxLanes points, with a stream for each.
  void collapse(Rows<const double> points, Span<Random> streams, Rows<double> collapsed) const;

  /// One oscillator of at most kMaxLanes collapsed points, with c = 1 in the strain unit.
  [[nodiscard]] OscillatorLanes unit_oscillator(Rows<const double> collapsed,
                                                size_t oscillator) const;
};

}  // namespace knell::postmerger
