#pragma once

#include "lib/flow/matching_model.hpp"

namespace knell::flow {

/// Sums over examples.
struct LossSums {
  double count = 0;
  double log_determinant = 0;  ///< Of the whitening.
  double squared_error = 0;    ///< Of the velocity.

  void add(const LossSums& other) {
    count += other.count;
    log_determinant += other.log_determinant;
    squared_error += other.squared_error;
  }

  /// Roughly the mean of -ln(the model's density). The loss itself is no measure of a model, since
  /// the velocity's error shrinks with the residuals. For Gaussian ones it is proportional to their
  /// width, so its logarithm and the whitening's together give an entropy.
  [[nodiscard]] double entropy(const MatchingModel& model) const;
};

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
  /// Does those three.
  LossSums measure(const MatchingModel& model, Random& random);
  /// Adds `factor` times the gradient of both losses.
  void add_gradient(const MatchingModel& model, double factor, Span<float> gradient);

 private:
  MatchingPass pass_;
  Rows<double> parameters_, residuals_, target_velocities_;  ///< A row for each sample.
  Rows<float> input_gradient_;
  double log_determinant_ = 0;
};

}  // namespace knell::flow
