#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"
#include "lib/base/span.hpp"
#include "lib/flow/adam.hpp"
#include "lib/flow/spline_flow.hpp"
#include "lib/math/random.hpp"

namespace knell::flow {

/// Weighted points of about unit spread. The weights have any positive sum.
struct TrainingSet {
  Rows<const double> points;
  Span<const double> weights;
  /// Rows of one group are correlated, so they are trained on or held out together.
  Span<const std::uint32_t> groups;
  /// Of the unit Student-t that the latent points should follow. Its tails keep an outlier from
  /// ruling the fit.
  double degrees_of_freedom;
};

/// Whether a group is among the fifth that only judge the training. The answer never changes, so
/// a warm start has not seen them either.
bool is_held_out(std::uint32_t group);

/// Fits a SplineFlow by weighted maximum likelihood.
class Trainer {
 public:
  Trainer(Arena& arena, size_t max_dimension, size_t max_points, size_t worker_count);

  /// The mean of -ln(density) over the held-out points, up to a constant. +inf if there are none.
  double held_out_loss(const SplineFlow& flow, Span<const float> parameters, const TrainingSet& set,
                       Executor& executor);

  /// Improves `parameters` until the held-out loss stops falling, and never makes that worse.
  /// Gives the final loss.
  double train(const SplineFlow& flow, Span<float> parameters, const TrainingSet& set,
               RandomKey key, Executor& executor);

  /// Lends a worker's scratch, which is free between calls.
  SplineFlow::Scratch& scratch(size_t worker) { return workers_[worker].scratch; }

 private:
  struct Worker {
    SplineFlow::Scratch scratch;
    Span<double> points;
  };

  double fill_pool(const TrainingSet& set);
  Span<float> mean_gradient(const SplineFlow& flow, Span<const float> parameters,
                            const TrainingSet& set, RandomKey key, size_t step, Executor& executor);

  Adam adam_;
  Span<float> moving_;    ///< The parameters that Adam moves.
  Span<float> averaged_;  ///< Their running mean, which is what is judged and kept.
  Rows<float> gradients_;
  Span<std::uint32_t> pool_;  ///< Training rows, repeated in proportion to their weights.
  Span<std::uint32_t> held_out_rows_;
  Span<double> batch_losses_;
  Span<Worker> workers_;
};

}  // namespace knell::flow
