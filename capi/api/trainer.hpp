#pragma once

#include "capi/boundary.hpp"
#include "capi/digest.hpp"
#include "capi/flow.hpp"
#include "lib/flow/matching_trainer.hpp"

namespace knell::capi {

struct TrainingPlan {
  flow::MatchingShape shape;
  flow::MatchingTrainer::Settings settings;
};

/// The problem's own defaults, with whatever `options` states in their place.
TrainingPlan plan_from_c(const knell_training_options* options, TrainingPlan defaults);

/// Where a trainer's examples come from.
class ExampleSource {
 public:
  virtual ~ExampleSource() = default;

  [[nodiscard]] virtual Rows<const double> validation() const = 0;
  virtual Rows<const double> for_round(size_t round, Executor& executor) = 0;
  /// Of all that the examples depend on, but for the plan.
  [[nodiscard]] virtual Digest digest() const = 0;
  [[nodiscard]] virtual std::optional<OwnedScope> black_holes() const { return std::nullopt; }
};

}  // namespace knell::capi

struct knell_trainer {
  knell_trainer(const knell::capi::TrainingPlan& made_from,
                std::unique_ptr<knell::capi::ExampleSource> examples,
                std::shared_ptr<knell::Executor> threads);

  const knell::capi::TrainingPlan plan;
  const std::unique_ptr<knell::capi::ExampleSource> source;
  const std::shared_ptr<knell::Executor> executor;
  const knell::capi::Block block;
  knell::Arena arena;
  /// Mutable, because the core has one `visit_state` for both saving and loading.
  mutable knell::flow::MatchingTrainer core;
};
