#include "lib/flow/matching_trainer.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::flow {
namespace {

constexpr size_t kBatch = MatchingLoss::kBatch;
constexpr float kWeightDecay = 0.01F;
constexpr double kWarmUpShare = 0.02;
/// The gradients are summed in pieces of this many, which stay in the cache.
constexpr size_t kSumChunk = 4096;

LossSums total_of(Span<const LossSums> parts) {
  LossSums total;
  for (const LossSums& part : parts) total.add(part);
  return total;
}

}  // namespace

Status MatchingTrainer::Settings::validate() const {
  const bool valid = rounds > 0 && batch_size > 0 && batch_size <= kMaxBatchSize &&
                     batch_size % kShardSize == 0 && learning_rate > 0 && learning_rate <= 1;
  if (!valid) return Error::kOutOfRange;
  return Ok{};
}

MatchingTrainer::MatchingTrainer(Arena& arena, const MatchingShape& shape, const Settings& settings,
                                 size_t worker_count)
    : shape_(shape),
      settings_(settings),
      progress_(arena.take<Progress>(1)),
      centres_(arena.take<double>(shape.example_size())),
      spreads_(arena.take<double>(shape.example_size())),
      weights_(arena.take<float>(shape.weight_count())),
      best_weights_(arena.take<float>(shape.weight_count())),
      adam_(arena, shape.weight_count()),
      gradients_(arena.take_rows<float>(settings.batch_size / kShardSize, shape.weight_count())),
      losses_(arena.take<LossSums>(gradients_.count())),
      workers_(arena.take_each(worker_count, [&] { return MatchingLoss(arena, shape); })) {}

void MatchingTrainer::initialise(Rows<const double> examples) {
  const auto count = static_cast<double>(examples.count());
  for (size_t k = 0; k < examples.width(); ++k) {
    // Sums are about the first value, so that a constant column has no spread at all.
    const double origin = examples[0][k];
    double sum = 0;
    for (size_t i = 0; i < examples.count(); ++i) sum += examples[i][k] - origin;
    centres_[k] = origin + sum / count;
    double squares = 0;
    for (size_t i = 0; i < examples.count(); ++i) {
      squares += math::square(examples[i][k] - centres_[k]);
    }
    spreads_[k] = squares > 0 ? std::sqrt(squares / count) : 1;
  }
  Random random({settings_.seed}, Purpose::kNetworkInitialisation);
  shape_.initialise(random, weights_);
  copy(weights_, best_weights_);
  progress_[0] = {0, math::kInfinity, math::kInfinity, math::kInfinity};
}

double MatchingTrainer::learning_rate(size_t step) const {
  const auto steps = static_cast<double>(settings_.rounds * kStepsPerRound);
  const double warm_up = std::max<double>(kStepsPerRound, kWarmUpShare * steps);
  const auto done = static_cast<double>(step);
  return settings_.learning_rate * std::min(1.0, (done + 1) / warm_up) * (1 - done / steps);
}

LossSums MatchingTrainer::take_step(size_t step, Rows<const double> examples, Executor& executor) {
  const MatchingModel model = model_of(weights_);
  const double share = 1 / static_cast<double>(settings_.batch_size);
  executor.run(gradients_.count(), [&](size_t shard, size_t worker) {
    Random random({settings_.seed, step + 1}, Purpose::kNetworkTraining, shard);
    MatchingLoss& batch = workers_[worker];
    fill(gradients_[shard], 0.0F);
    losses_[shard] = {};
    for (size_t first = 0; first < kShardSize; first += kBatch) {
      for (size_t n = 0; n < kBatch; ++n) {
        batch.set_example(model, n, examples[random.below(examples.count())]);
      }
      losses_[shard].add(batch.measure(model, random));
      batch.add_gradient(model, share, gradients_[shard]);
    }
  });
  for_each_chunk(executor, weights_.size(), kSumChunk, [&](size_t first, size_t count, size_t) {
    for (size_t shard = 1; shard < gradients_.count(); ++shard) {
      add_to(gradients_[shard].subspan(first, count), gradients_[0].subspan(first, count));
    }
  });
  const auto rate = static_cast<float>(learning_rate(step));
  adam_.step({.learning_rate = rate, .weight_decay = kWeightDecay}, gradients_[0], weights_);
  return total_of(losses_);
}

// Each call has the same times and noise, so that losses can be compared. The last batch is filled
// up from the first examples.
LossSums MatchingTrainer::measure(Rows<const double> examples, Executor& executor) {
  const MatchingModel model = model_of(weights_);
  const size_t batch_count = divide_rounding_up(examples.count(), kBatch);
  executor.run(losses_.size(), [&](size_t shard, size_t worker) {
    losses_[shard] = {};
    for (size_t index = shard; index < batch_count; index += losses_.size()) {
      for (size_t n = 0; n < kBatch; ++n) {
        workers_[worker].set_example(model, n, examples[(index * kBatch + n) % examples.count()]);
      }
      Random random({settings_.seed, 0}, Purpose::kNetworkTraining, index);
      losses_[shard].add(workers_[worker].measure(model, random));
    }
  });
  return total_of(losses_);
}

void MatchingTrainer::train_round(Rows<const double> examples, Rows<const double> validation,
                                  Executor& executor) {
  Progress& progress = progress_[0];
  LossSums trained;
  for (size_t i = 0; i < kStepsPerRound; ++i) {
    trained.add(take_step(progress.rounds * kStepsPerRound + i, examples, executor));
  }
  ++progress.rounds;
  progress.training_loss = trained.entropy(model_of(weights_));
  progress.validation_loss = measure(validation, executor).entropy(model_of(weights_));
  if (!settings_.may_overfit || progress.validation_loss < progress.best_validation_loss) {
    progress.best_validation_loss = progress.validation_loss;
    copy(weights_, best_weights_);
  }
}

void MatchingTrainer::visit_state(StateVisitor visit) {
  visit("trainer.progress", bytes_of(progress_));
  visit("trainer.weights", bytes_of(weights_));
  visit("trainer.best_weights", bytes_of(best_weights_));
  adam_.visit_state(visit);
}

}  // namespace knell::flow
