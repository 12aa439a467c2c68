#pragma once

#include "lib/flow/matching_model.hpp"

namespace knell::flow {

/// The loss of one batch of examples: the Gaussian's negative log density, plus the squared error
/// of the velocity (Eq. 8 to 11 of arXiv:2407.07125). The flow takes the residuals as given, so
/// that the Gaussian gains nothing by shrinking them. Each thread needs its own.
class MatchingLoss {
 public:
  static constexpr size_t kBatch = MatchingPass::kBatch;

  MatchingLoss(Arena& arena, const MatchingShape& shape);

  void set_example(const MatchingModel& model, size_t sample, Span<const double> example);

  // The rest are called in this order. Losses are sums over the batch.

  double gaussian_loss(const MatchingModel& model);
  /// Draws a time and noise for each residual, and sets its place and velocity on the path.
  void draw_paths(Path path, Random& random);
  double velocity_loss(const MatchingModel& model);
  /// Adds `factor` times the gradient of both losses.
  void add_gradient(const MatchingModel& model, double factor, Span<float> gradient);

 private:
  MatchingPass pass_;
  Rows<double> parameters_, residuals_, target_velocities_;  ///< A row for each sample.
  Rows<float> input_gradient_;
};

}  // namespace knell::flow
