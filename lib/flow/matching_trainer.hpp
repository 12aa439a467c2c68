#pragma once

#include "lib/base/executor.hpp"
#include "lib/base/state.hpp"
#include "lib/flow/adam.hpp"
#include "lib/flow/matching_loss.hpp"

namespace knell::flow {

/// Trains a MatchingModel in rounds. Its bits depend on the seed and the examples alone.
class MatchingTrainer {
 public:
  static constexpr size_t kStepsPerRound = 32;
  /// A batch is made of shards of this size, whose gradients are summed in order.
  static constexpr size_t kShardSize = 128;
  static constexpr size_t kMaxBatchSize = 16384;

  struct Settings {
    std::uint64_t seed = 1;
    size_t rounds = 100;
    size_t batch_size = 1024;  ///< A multiple of kShardSize.
    /// The peak. It rises over the first round or 2% of the rounds, and falls linearly to zero.
    double learning_rate = 2e-3;
    /// Whether the same examples come in every round. The model is then that of the round with the
    /// least validation loss, and otherwise that of the last.
    bool may_overfit = true;

    Status validate() const;
  };

  struct Progress {
    std::uint64_t rounds = 0;
    /// LossSums::entropy: of the last round, of the validation set after it, and of the model.
    double training_loss = 0, validation_loss = 0, best_validation_loss = 0;
  };

  MatchingTrainer(Arena& arena, const MatchingShape& shape, const Settings& settings,
                  size_t worker_count);

  /// Takes each column's centre and spread from `examples`, and draws the first weights.
  void initialise(Rows<const double> examples);

  /// Takes kStepsPerRound steps on random batches of `examples`, and then measures `validation`.
  void train_round(Rows<const double> examples, Rows<const double> validation, Executor& executor);

  [[nodiscard]] const Progress& progress() const { return progress_[0]; }
  [[nodiscard]] bool is_finished() const { return progress().rounds >= settings_.rounds; }
  [[nodiscard]] MatchingModel best_model() const { return model_of(best_weights_); }

  void visit_state(StateVisitor visit);

 private:
  [[nodiscard]] MatchingModel model_of(Span<const float> weights) const {
    return {shape_, centres_, spreads_, weights};
  }
  [[nodiscard]] double learning_rate(size_t step) const;
  LossSums take_step(size_t step, Rows<const double> examples, Executor& executor);
  LossSums measure(Rows<const double> examples, Executor& executor);

  MatchingShape shape_;
  Settings settings_;
  Span<Progress> progress_;
  Span<double> centres_, spreads_;
  Span<float> weights_, best_weights_;
  Adam adam_;
  Rows<float> gradients_;  ///< A row for each shard.
  Span<LossSums> losses_;  ///< Likewise.
  Span<MatchingLoss> workers_;
};

}  // namespace knell::flow
