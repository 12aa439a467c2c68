#pragma once

#include <cstdint>

#include "lib/base/executor.hpp"
#include "lib/base/state.hpp"
#include "lib/math/random.hpp"
#include "lib/sampler/pace.hpp"
#include "lib/sampler/training_set.hpp"

namespace knell::sampler {

/// Points in normal coordinates (see Prior), each with its log-likelihood.
struct Particles {
  Rows<double> points;
  Span<double> log_likelihoods;
};

/// The outcome of one independent proposal for each particle: ln(prior L^beta / q) at the particle
/// and at its proposal, where q is the normalised proposal density. These give the evidence.
struct Jumps {
  Span<double> current_log_weights;
  Span<double> proposed_log_weights;
};

/// Markov moves that use a model's structure, and evaluate its likelihood themselves.
class ModelMoves {
 public:
  [[nodiscard]] virtual Pace pace() const = 0;

  /// Is asked once, first. A model that can find the posterior's modes by itself places the
  /// particles at them and returns true, and the run then needs no annealing.
  virtual bool start_at_posterior(Particles /*particles*/, RandomKey /*key*/,
                                  Executor& /*executor*/) {
    return false;
  }

  /// Tunes the moves to points of the distribution that they will sample next.
  virtual void adapt(const TrainingSet& set, double inverse_temperature, RandomKey key,
                     Executor& executor) = 0;

  /// Moves each particle so that prior L^beta stays invariant, with at least one independent
  /// proposal. Returns the number of likelihood calls.
  virtual std::uint64_t move(Particles particles, double inverse_temperature, RandomKey key,
                             Jumps jumps, Executor& executor) = 0;

  virtual void visit_state(StateVisitor visit) = 0;
  [[nodiscard]] virtual bool has_sound_state() const { return true; }

 protected:
  ~ModelMoves() = default;
};

}  // namespace knell::sampler
