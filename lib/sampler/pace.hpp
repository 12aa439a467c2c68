#pragma once

#include <cstdint>
#include <limits>

namespace knell::sampler {

/// How a run spends its steps. That depends on what a step of its moves achieves, and on what it
/// costs to adapt them.
struct Pace {
  /// The effective size that reweighting keeps, in generations.
  double effective_generations;
  /// A generation is moved until it is no more correlated than this with its start...
  double mixed_correlation;
  /// ...or for this many steps, since modes that no move joins never decorrelate.
  std::uint64_t max_generation_steps;
  /// The steps at the posterior that only search and adapt, before any draw counts.
  std::uint64_t burn_in_steps;
  /// The steps at the posterior before the first adaptation, and the factor by which the count
  /// grows to the next. Adapting ever more seldom keeps the chains valid, and its cost bounded.
  std::uint64_t first_adaptation_step;
  double adaptation_growth;
  /// After adapting, the chains still sit on points that the proposals were tuned on, which would
  /// bias the evidence. Jumps count from this step on.
  std::uint64_t steps_to_forget_training;
  /// How many chain states one independent proposal is worth in the evidence. The states are
  /// correlated, and remember both their start and the training; proposals do neither.
  double proposal_worth = 1;
  /// Limits the steps between adaptations to this times the root of the count. Chains that have
  /// reached as far as their proposals do look steady until those are adapted again.
  double max_adaptation_gap = std::numeric_limits<double>::infinity();
  /// After a drift, the run lasts this many times as long as it had by then. Chains that crept
  /// for long may only have paused.
  std::uint64_t wait_after_drift = 1;
};

}  // namespace knell::sampler
