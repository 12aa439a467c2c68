#pragma once

#include <cstdint>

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
};

}  // namespace knell::sampler
