#include "lib/flow/trainer.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::flow {
namespace {

constexpr size_t kBatch = SplineFlow::kBatch;
constexpr size_t kBatchesPerStep = 2;
constexpr float kLearningRate = 0.02F;
constexpr float kWeightDecay = 0.02F;
constexpr float kMaxGradientNorm = 5;
constexpr float kAveragingRate = 0.05F;

/// Adam's first steps have full length whatever the gradient, and would spoil a warm start.
constexpr float kWarmUpSteps = 10;

/// The penalty is this over the root of the sample size, like the noise in a gradient.
constexpr double kSparsity = 0.5;

/// A check that gains too little is a setback, and slows the learning.
constexpr size_t kStepsPerCheck = 20;
constexpr size_t kMaxChecks = 50;
constexpr size_t kMaxSetbacks = 3;
constexpr double kWorthwhileGain = 0.003;
constexpr float kSlowdown = 0.6F;

/// The pool is this many times the size of the set, so that rounding the weights costs little.
constexpr size_t kPoolFactor = 4;

/// With fewer effective points there is nothing that a flow could learn.
constexpr double kMinSampleSize = 20;

/// 1 + r^2 / nu. The unit Student-t is this to the power of -(nu + D) / 2.
double student_base(Span<const double> latent, double degrees_of_freedom) {
  return 1 +
         std::inner_product(latent.begin(), latent.end(), latent.begin(), 0.0) / degrees_of_freedom;
}

double student_power(const TrainingSet& set) {
  return (set.degrees_of_freedom + static_cast<double>(set.points.width())) / 2;
}

}  // namespace

// Steps of the golden ratio spread consecutive groups evenly.
bool is_held_out(std::uint32_t group) { return (group + 1) * 0x9E3779B9U < 0xFFFFFFFFU / 5; }

Trainer::Trainer(Arena& arena, size_t max_dimension, size_t max_points, size_t worker_count)
    : adam_(arena, SplineFlow(max_dimension).parameter_count()),
      moving_(arena.take<float>(SplineFlow(max_dimension).parameter_count())),
      averaged_(arena.take<float>(SplineFlow(max_dimension).parameter_count())),
      gradients_(
          arena.take_rows<float>(kBatchesPerStep, SplineFlow(max_dimension).parameter_count())),
      pool_(arena.take<std::uint32_t>(kPoolFactor * max_points)),
      held_out_rows_(arena.take<std::uint32_t>(max_points)),
      batch_losses_(arena.take<double>(divide_rounding_up(max_points, kBatch))),
      workers_(arena.take_each(worker_count, [&] {
        return Worker{{arena, max_dimension}, arena.take<double>(kBatch * max_dimension)};
      })) {}

double Trainer::held_out_loss(const SplineFlow& flow, Span<const float> parameters,
                              const TrainingSet& set, Executor& executor) {
  size_t total = 0;
  double total_weight = 0;
  for (size_t row = 0; row < set.points.count(); ++row) {
    if (set.weights[row] == 0 || !is_held_out(set.groups[row])) continue;
    held_out_rows_[total++] = static_cast<std::uint32_t>(row);
    total_weight += set.weights[row];
  }
  for_each_chunk(executor, total, kBatch, [&](size_t first, size_t count, size_t worker) {
    const Span<const std::uint32_t> rows = held_out_rows_.subspan(first, count);
    const Rows<double> points(workers_[worker].points.data(), count, flow.dimension());
    for (size_t n = 0; n < count; ++n) copy(set.points[rows[n]], points[n]);
    const Span<const float> log_jacobian = flow.forward(parameters, points, scratch(worker));
    std::array<double, kBatch> log_base{};
    for (size_t n = 0; n < count; ++n)
      log_base[n] = student_base(points[n], set.degrees_of_freedom);
    math::log(log_base, absl::MakeSpan(log_base));
    double loss = 0;
    for (size_t n = 0; n < count; ++n) {
      loss += set.weights[rows[n]] * (student_power(set) * log_base[n] - log_jacobian[n]);
    }
    batch_losses_[first / kBatch] = loss;
  });
  const double loss =
      math::sum(batch_losses_.first(divide_rounding_up(total, kBatch))) / total_weight;
  if (!std::isfinite(loss)) return math::kInfinity;
  return loss;
}

double Trainer::train(const SplineFlow& flow, Span<float> parameters, const TrainingSet& set,
                      RandomKey key, Executor& executor) {
  double least_loss = held_out_loss(flow, parameters, set, executor);
  const double sample_size = fill_pool(set);
  if (sample_size < kMinSampleSize) return least_loss;
  const auto sparsity = static_cast<float>(kSparsity / std::sqrt(sample_size));
  const Span<float> moving = moving_.first(parameters.size());
  const Span<float> averaged = averaged_.first(parameters.size());
  copy(parameters, moving);
  copy(parameters, averaged);
  adam_.reset();

  float learning_rate = kLearningRate;
  size_t setbacks = 0;
  for (size_t step = 1; step <= kMaxChecks * kStepsPerCheck && setbacks < kMaxSetbacks; ++step) {
    const Span<float> gradient = mean_gradient(flow, moving, set, key, step, executor);
    flow.add_sparsity_gradient(moving, sparsity, gradient);
    const float warm_up = std::min(1.0F, static_cast<float>(step) / kWarmUpSteps);
    adam_.step({warm_up * learning_rate, kWeightDecay, kMaxGradientNorm}, gradient, moving);
    for (size_t i = 0; i < moving.size(); ++i) {
      averaged[i] += kAveragingRate * (moving[i] - averaged[i]);
    }
    if (step % kStepsPerCheck != 0) continue;

    const double loss = held_out_loss(flow, averaged, set, executor);
    if (!(loss < least_loss - kWorthwhileGain)) {
      ++setbacks;
      learning_rate *= kSlowdown;
    }
    if (loss < least_loss) {
      least_loss = loss;
      copy(averaged, parameters);
    }
  }
  return least_loss;
}

/// Resamples the training rows systematically, and gives their effective number.
double Trainer::fill_pool(const TrainingSet& set) {
  const auto weight_of = [&](size_t row) {
    return is_held_out(set.groups[row]) ? 0 : set.weights[row];
  };
  double total = 0;
  double squares = 0;
  for (size_t row = 0; row < set.points.count(); ++row) {
    total += weight_of(row);
    squares += math::square(weight_of(row));
  }
  if (!(squares > 0)) return 0;
  const Span<std::uint32_t> pool = pool_.first(kPoolFactor * set.points.count());
  const double spacing = total / static_cast<double>(pool.size());
  size_t row = 0;
  double reached = weight_of(0);
  for (size_t slot = 0; slot < pool.size(); ++slot) {
    while (reached < (static_cast<double>(slot) + 0.5) * spacing) reached += weight_of(++row);
    pool[slot] = static_cast<std::uint32_t>(row);
  }
  return math::square(total) / squares;
}

/// The gradient of the mean loss of one step's batches, drawn from the pool.
Span<float> Trainer::mean_gradient(const SplineFlow& flow, Span<const float> parameters,
                                   const TrainingSet& set, RandomKey key, size_t step,
                                   Executor& executor) {
  executor.run(kBatchesPerStep, [&](size_t batch, size_t worker) {
    Random random(key, Purpose::kNetworkTraining, step * kBatchesPerStep + batch);
    const Rows<double> points(workers_[worker].points.data(), kBatch, flow.dimension());
    for (size_t n = 0; n < kBatch; ++n) {
      copy(set.points[pool_[random.below(kPoolFactor * set.points.count())]], points[n]);
    }
    flow.forward(parameters, points, scratch(worker));
    for (size_t n = 0; n < kBatch; ++n) {
      const double base = student_base(points[n], set.degrees_of_freedom);
      const double pull = 2 * student_power(set) / (set.degrees_of_freedom * base);
      for (double& value : points[n]) value *= pull;
    }
    flow.backward(parameters, points, gradients_[batch], scratch(worker));
  });
  const Span<float> mean = gradients_[0].first(parameters.size());
  for (size_t batch = 1; batch < kBatchesPerStep; ++batch) {
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += gradients_[batch][i];
  }
  const float share = 1.0F / (kBatch * kBatchesPerStep);
  for (float& value : mean) value *= share;
  return mean;
}

}  // namespace knell::flow
