#pragma once

#include <optional>

#include "lib/sampler/mixture_proposal.hpp"
#include "lib/sampler/model_moves.hpp"
#include "lib/sampler/preconditioner.hpp"
#include "lib/sampler/settings.hpp"
#include "lib/sampler/training_set.hpp"

namespace knell::sampler {

/// Metropolis steps with the preconditioner's t-pCN proposal, or with a mixture's as often as that
/// fits better. The host evaluates the likelihood between `propose` and `accept`.
///
/// Where q is too low, in a tail or a minor mode, a particle has a large weight w = prior L^beta /
/// q and rejects every wide step. So a particle takes a short step instead, with a chance that
/// rises with its weight. The acceptance corrects for that chance.
class FlowMoves {
 public:
  FlowMoves(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count);

  void initialise(Span<const Prior> priors, std::uint64_t seed);
  void adapt(const TrainingSet& set, RandomKey key, Executor& executor);

  /// If `jump`, every proposal is independent. Otherwise each is a wide or a short step.
  void propose(Particles particles, double inverse_temperature, bool jump, RandomKey key,
               Executor& executor);

  [[nodiscard]] Rows<const double> proposed() const { return proposed_; }

  /// Accepts or rejects each proposal. Returns whether they were jumps; then `jumps` is set.
  bool accept(Span<const double> proposed_log_likelihoods, double inverse_temperature,
              RandomKey key, Particles particles, Jumps jumps);

  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const { return preconditioner_.has_sound_state(); }

 private:
  struct State {
    double wide_step_size = 1;
    double typical_log_weight = 0;
    double mixture_chance = 0;
    std::uint64_t jumping = 0;
  };

  void choose_step_sizes(RandomKey key);
  [[nodiscard]] double short_step_chance(double log_weight) const;

  Preconditioner preconditioner_;
  std::optional<MixtureProposal> mixture_;
  Span<double> training_log_ratios_;
  Span<State> state_;
  Span<double> step_sizes_;
  Rows<double> proposed_;
  Span<double> current_log_weights_;
  Span<double> proposed_log_ratios_;
};

}  // namespace knell::sampler
