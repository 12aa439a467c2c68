#pragma once

#include "lib/math/random.hpp"
#include "lib/postmerger/amplitude_prior.hpp"
#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

/// With its amplitude integrated out, an oscillator has four *collapsed coordinates*: the normal
/// coordinates of its shape, and its scale coordinate (see AmplitudePrior). The normal
/// coordinate of a merger time follows those of the oscillators.
enum Coordinate : size_t {
  kDampingCoordinate,
  kFrequencyCoordinate,
  kDriftCoordinate,
  kScaleCoordinate,
  kCollapsedCount,
};
inline constexpr std::array kShapeFields = {kLog10DampingTime, kFrequency, kDrift};
inline constexpr size_t kMaxCollapsedCount = kMaxOscillators * kCollapsedCount + 1;

constexpr size_t collapsed_size(size_t point_size) {
  return point_size / kFieldCount * kCollapsedCount + point_size % kFieldCount;
}

class JointPrior;

/// A value for each oscillator in each lane.
using OscillatorValues = std::array<PerLane<double>, kMaxOscillators>;

/// The likelihood and priors, as the model's moves see them.
struct CollapsedModel {
  NetworkWeights weights;
  Span<const Prior> priors;
  std::array<AmplitudePrior, kMaxOscillators> amplitude_priors;
  const JointPrior* joint_prior = nullptr;  ///< If `priors` are only its envelope.

  [[nodiscard]] size_t oscillator_count() const { return priors.size() / kFieldCount; }
  [[nodiscard]] const Prior& prior(size_t oscillator, Field field) const {
    return priors[oscillator * kFieldCount + field];
  }

  [[nodiscard]] size_t dimension() const { return collapsed_size(priors.size()); }

  [[nodiscard]] bool has_time() const { return has_merger_time(priors.size()); }
  [[nodiscard]] const Prior& time_prior() const { return priors.back(); }
  [[nodiscard]] size_t time_coordinate() const { return dimension() - 1; }

  /// Writes the collapsed coordinates of at most kMaxLanes points, with a stream for each.
  void collapse(Rows<const double> points, Span<Random> streams, Rows<double> collapsed) const;

  /// One oscillator of at most kMaxLanes collapsed points, with c = 1 in the strain unit.
  [[nodiscard]] OscillatorLanes unit_oscillator(Rows<const double> collapsed,
                                                size_t oscillator) const;

  [[nodiscard]] PerLane<double> merger_times_s(Rows<const double> collapsed) const;

  /// The joint prior's, for at most kMaxLanes collapsed points with these amplitudes.
  [[nodiscard]] PerLane<double> log_prior_ratios(Rows<const double> collapsed,
                                                 const OscillatorValues& log10_amplitudes) const;
};

}  // namespace knell::postmerger
