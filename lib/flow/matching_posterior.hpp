#pragma once

#include "lib/flow/matching_model.hpp"

namespace knell::flow {

/// What a trained model says of one set of data. Each thread needs its own.
class MatchingPosterior {
 public:
  static constexpr size_t kBatch = MatchingPass::kBatch;
  /// Of the midpoint rule. The residuals are nearly N(0, 1), so their trig flow is slow and smooth.
  static constexpr size_t kDefaultSteps = 4;

  MatchingPosterior(Arena& arena, const MatchingShape& shape);

  /// The model's arrays must outlive the calls that follow.
  void condition(const MatchingModel& model, Span<const double> data);

  /// Writes at most kBatch draws.
  void draw(Random& random, size_t steps, Rows<double> parameters);

  /// Of at most kBatch points, from the exact divergence of the velocity.
  void log_density(Rows<const double> parameters, size_t steps, Span<double> result);

 private:
  enum class Direction : std::uint8_t { kFromNoise, kToNoise };

  /// Carries `z_` along the flow. Unless `log_volumes` is empty, the logarithm of
  /// each sample's change in volume is added to it.
  void integrate(Direction direction, size_t steps, Span<double> log_volumes);
  /// The velocity at the pass's positions.
  Span<const float> velocity_at(double time);
  void add_divergence(double factor, Span<double> sums);

  MatchingModel model_;
  MatchingPass pass_;
  Rows<float> z_, z_gradient_;  ///< Feature-major.
};

}  // namespace knell::flow
