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

  /// ln prior - ln q at each point.
  void evaluate(Rows<const double> points, Span<double> log_ratios, Executor& executor);

  /// One t-pCN proposal for each row, and its ln prior - ln q. A step size is in (0, 1], and 1 is
  /// an independent draw from q.
  ///
  /// ln(acceptance) = beta (ln L' - ln L) + ratio' - ratio. Proposed points are always finite; one
  /// that must be rejected has a ratio of -inf.
  void propose(Rows<const double> current, Span<const double> step_sizes, RandomKey key,
               Rows<double> proposed, Span<double> proposed_log_ratios, Executor& executor);

  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const;

 private:
  /// A parameter that is not fixed.
  struct Coordinate {
    size_t column = 0;
    bool periodic = false;
  };

  /// The map from the free coordinates to the latent ones.
  struct Transform {
    Whitening whitening;
    Span<float> flow_parameters;
  };

  /// The arguments of `fit`. `set.points` is what `whiten` last made of `points`.
  struct Fitting {
    Rows<const double> points;
    flow::TrainingSet set;
    RandomKey key;
    Executor& executor;
  };

  Rows<double> gather_for_fit(const Fitting& fitting);
  void whiten(const Whitening& whitening, const Fitting& fitting);
  double loss(const Whitening& whitening, Span<const float> flow_parameters,
              const Fitting& fitting);
  double train(Transform& transform, const Fitting& fitting);
  double follow_target(const Fitting& fitting);
  double start_rival(const Fitting& fitting);
  void fit_latent(const Fitting& fitting);
  void gather(Rows<const double> points, Rows<double> free) const;
  void scatter(Rows<double> free, Rows<double> points) const;
  void to_latent(Rows<double> free, Span<double> log_ratio, size_t worker);
  void from_latent(Rows<double> free, Span<double> log_ratio, size_t worker);
  void subtract_latent_density(Rows<const double> latent, Span<double> log_ratio) const;

  Span<Coordinate> coordinates_;
  Span<double> cuts_;
  flow::SplineFlow flow_;
  Transform transform_;
  StudentT latent_;
  std::uint64_t fits_until_rival_ = 0;

  // Scratch.
  flow::Trainer trainer_;
  Transform rival_;
  Span<double> training_points_;
  Span<double> squared_radii_;
  Span<Span<double>> chunks_;  ///< For each worker, the free coordinates of one chunk of rows.
};

}  // namespace knell::sampler
