#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"
#include "lib/base/span.hpp"
#include "lib/base/state.hpp"
#include "lib/flow/spline_flow.hpp"
#include "lib/flow/trainer.hpp"
#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/sampler/student_t.hpp"
#include "lib/sampler/whitening.hpp"

namespace knell::sampler {

/// A normalised density q fitted to weighted points, and moves that are reversible for it.
///
/// All points are in normal coordinates, where the prior is N(0, I). Under q, they are Student-t
/// once the periodic parameters are cut afresh, and all are whitened and passed through a flow.
/// Fixed parameters keep their prior.
class Preconditioner {
 public:
  /// Only takes arrays.
  Preconditioner(Arena& arena, size_t dimension, size_t max_training_points, size_t worker_count);

  /// Afterwards q is close to the prior.
  void initialise(Span<const Prior> priors, std::uint64_t seed);

  /// Refits q, starting from the last fit. The weights sum to 1. Rows of one group are correlated,
  /// so they are held out together. A degenerate set is regularised.
  void fit(Rows<const double> points, Span<const double> weights, Span<const std::uint32_t> groups,
           RandomKey key, Executor& executor);

  /// One t-pCN proposal for each row. `step_size` is in (0, 1], and 1 is an independent draw from
  /// q.
  ///
  /// The ratios are ln prior - ln q, so ln(acceptance) = beta (ln L' - ln L) + ratio' - ratio.
  /// Proposed points are always finite; one that must be rejected has a ratio of -inf.
  void propose(Rows<const double> current, double step_size, RandomKey key, Rows<double> proposed,
               Span<double> current_log_ratio, Span<double> proposed_log_ratio, Executor& executor);

  void visit_state(StateVisitor visit);

 private:
  /// A parameter that is not fixed.
  struct Coordinate {
    size_t column = 0;
    bool periodic = false;
  };

  void choose_start(Rows<const double> points, const flow::TrainingSet& set, RandomKey key,
                    Executor& executor);
  void fit_latent(const flow::TrainingSet& set, Executor& executor);
  void gather(Rows<const double> points, Rows<double> free) const;
  void scatter(Rows<double> free, Rows<double> points) const;
  void to_latent(Rows<double> free, Span<double> log_ratio, size_t worker);
  void from_latent(Rows<double> free, Span<double> log_ratio, size_t worker);
  void subtract_latent_density(Rows<const double> latent, Span<double> log_ratio) const;

  Span<Coordinate> coordinates_;
  Span<double> cuts_;
  Whitening whitening_;
  flow::SplineFlow flow_;
  Span<float> flow_parameters_;
  StudentT latent_;

  // Scratch.
  flow::Trainer trainer_;
  Whitening former_whitening_;
  Span<float> blank_parameters_;
  Span<double> training_points_;
  Span<double> squared_radii_;
  Span<Span<double>> chunks_;  ///< For each worker, the free coordinates of one chunk of rows.
};

}  // namespace knell::sampler
