#pragma once

#include <optional>

#include "lib/math/prior.hpp"
#include "lib/sampler/evidence.hpp"
#include "lib/sampler/flow_moves.hpp"
#include "lib/sampler/history.hpp"
#include "lib/sampler/journal.hpp"
#include "lib/sampler/report.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::sampler {

/// Preconditioned Monte Carlo (Karamanis et al., arXiv:2207.05652) for any likelihood.
///
/// The host repeats `tell(ln L of ask())` until the phase is kFinished. Generations of particles
/// are reweighted, resampled and moved from the prior to the posterior. There the particles go on
/// as parallel chains, until they are steady and have enough effective draws.
class Sampler {
 public:
  static size_t workspace_size(Span<const Prior> priors, const Settings& settings,
                               size_t worker_count);

  /// Copies the priors. `arena`'s block and `moves` must outlive the result.
  static Result<Sampler> create(Span<const Prior> priors, const Settings& settings,
                                size_t worker_count, Arena& arena, ModelMoves* moves = nullptr);

  /// The parameter values to evaluate next. There are none when a step needs model moves alone.
  [[nodiscard]] Rows<const double> ask() const;

  /// Values of -1e300 or less count as -inf. NaN or +inf is an error that changes nothing.
  Result<Progress> tell(Span<const double> log_likelihoods, Executor& executor);

  [[nodiscard]] Progress progress() const;
  Result<Summary> summary() const;
  [[nodiscard]] const Journal& journal() const { return journal_; }

  /// Writes `Summary::draw_count` draws of equal weight.
  Status draws(Rows<double> values, Span<double> log_likelihoods) const;

  /// Valid between any two calls. Nothing in it depends on the worker count.
  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const;

 private:
  struct State {
    Phase phase = Phase::kPrior;
    std::uint64_t step = 0;  ///< Addresses the random streams.
    std::uint64_t finite_prior_draws = 0;
    std::uint64_t steps_since_adaptation = 0;
    std::uint64_t posterior_steps = 0;
    std::uint64_t next_adaptation_step = 0;
    std::uint64_t last_drift_step = 0;
    Temperature temperature;
    double first_beta = 0;
    Summary summary;
  };

  Sampler(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count);

  [[nodiscard]] State& state() const { return state_[0]; }
  [[nodiscard]] RandomKey key() const { return {settings_.seed, state().step}; }
  [[nodiscard]] size_t dimension() const { return priors_.size(); }

  void draw_from_prior();
  Status collect_prior_draws(Executor& executor);
  void skip_annealing(Executor& executor);
  void start_generation(Executor& executor);
  void adapt_moves(Executor& executor);
  void move_particles(Executor& executor);
  void record_jumps();
  [[nodiscard]] bool generation_is_mixed() const;
  /// Returns whether this step's snapshot is kept.
  bool record_draws();
  void continue_posterior(Executor& executor);
  [[nodiscard]] bool check_convergence();
  void finish(Verdict verdict);
  void prepare_batch(Executor& executor);

  Settings settings_;
  size_t worker_count_;
  ModelMoves* model_moves_ = nullptr;
  Pace pace_{};
  Span<Prior> priors_;
  Span<State> state_;
  Particles particles_;
  Particles generation_start_;
  Rows<double> batch_;
  History history_;
  Trace draws_;  ///< Normal coordinates, then ln L.
  Trace jump_trace_;
  Journal journal_;
  std::optional<FlowMoves> flow_moves_;

  // Scratch, which no step leaves for the next.
  TrainingSet training_set_;
  Jumps jumps_;
  Span<double> told_;
  Span<std::uint32_t> picks_;
  Span<double> evidence_scratch_;
};

}  // namespace knell::sampler
