#pragma once

#include "lib/flow/matching_trainer.hpp"
#include "lib/mbhb/flow_examples.hpp"

namespace knell::inference {

/// Feeds a trainer with black holes that are simulated as it goes. Each round adds new examples to
/// a ring of recent ones. They follow from the seed, so a checkpoint need not hold them.
class MbhbExamples {
 public:
  MbhbExamples(Arena& arena, const mbhb::FlowScope& scope,
               const flow::MatchingTrainer::Settings& settings, size_t worker_count);

  /// Simulates the validation set. kOutOfRange if the scope's sources are too faint to find.
  Status initialise(Executor& executor);

  [[nodiscard]] Rows<const double> validation() const { return validation_; }

  /// The examples that this round trains on, whichever round was asked for before.
  Result<Rows<const double>> for_round(size_t round, Executor& executor);

 private:
  static constexpr size_t kRingRounds = 16;

  Status simulate(std::uint64_t stream, Rows<double> examples, Executor& executor);

  std::uint64_t seed_;
  Span<mbhb::ExampleSimulator> simulators_;
  Span<bool> has_failed_;  ///< For each worker.
  Rows<double> validation_, ring_;
  /// What each part of the ring holds: 1 + its round, or 0 for nothing.
  std::array<std::uint64_t, kRingRounds> streams_{};
};

}  // namespace knell::inference
