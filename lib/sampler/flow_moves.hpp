#pragma once

#include "lib/sampler/model_moves.hpp"
#include "lib/sampler/preconditioner.hpp"
#include "lib/sampler/settings.hpp"
#include "lib/sampler/training_set.hpp"

namespace knell::sampler {

/// Metropolis steps with the preconditioner's t-pCN proposal. The host evaluates the likelihood
/// between `propose` and `accept`.
class FlowMoves {
 public:
  FlowMoves(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count);

  void initialise(Span<const Prior> priors, std::uint64_t seed) {
    preconditioner_.initialise(priors, seed);
  }

  void adapt(const TrainingSet& set, RandomKey key, Executor& executor) {
    preconditioner_.fit(set.points(), set.weights(), set.groups(), key, executor);
  }

  /// Makes an independent proposal if `force_jump`, and otherwise one of the adapted step size.
  void propose(Rows<const double> current, bool force_jump, RandomKey key, Executor& executor);

  [[nodiscard]] Rows<const double> proposed() const { return proposed_; }

  /// Accepts or rejects each proposal. Returns whether they were independent; then `jumps` is set.
  bool accept(Span<const double> proposed_log_likelihoods, double inverse_temperature,
              RandomKey key, Particles particles, Jumps jumps);

  void visit_state(StateVisitor visit);

 private:
  struct StepSizes {
    double adapted = 1;
    double pending = 1;
  };

  Preconditioner preconditioner_;
  Span<StepSizes> step_sizes_;
  Rows<double> proposed_;
  Span<double> current_log_ratios_;
  Span<double> proposed_log_ratios_;
};

}  // namespace knell::sampler
