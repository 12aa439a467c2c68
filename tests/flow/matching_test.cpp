#include <gtest/gtest.h>

#include <cmath>

#include "lib/flow/matching_trainer.hpp"
#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::flow {
namespace {

constexpr MatchingShape kShape = {3, 5, 20, 2, 17, 2};

std::vector<double> normal_values(size_t count, std::uint64_t seed) {
  std::vector<double> values(count);
  Random({seed}, Purpose::kTest).fill_normal(absl::MakeSpan(values));
  return values;
}

class MatchingGradient : public ::testing::TestWithParam<Path> {};

TEST_P(MatchingGradient, MatchesFiniteDifferencesInEveryLayer) {
  std::vector<float> weights;
  for (const double value : normal_values(kShape.weight_count(), 1)) {
    weights.push_back(static_cast<float>(0.08 * value));
  }
  const std::vector<double> centres(kShape.example_size(), 0.1);
  const std::vector<double> spreads(kShape.example_size(), 1.5);
  const MatchingModel model = {kShape, centres, spreads, weights};
  testing::Workspace workspace(
      Arena::measure([](Arena& arena) { return MatchingLoss(arena, kShape); }));
  MatchingLoss batch(workspace.arena(), kShape);
  for (size_t n = 0; n < MatchingLoss::kBatch; ++n) {
    batch.set_example(model, n, normal_values(kShape.example_size(), 2 + n));
  }
  Random random({1}, Purpose::kTest);
  batch.gaussian_loss(model);
  batch.draw_paths(GetParam(), random);
  batch.velocity_loss(model);
  std::vector<float> gradient(weights.size());
  batch.add_gradient(model, 1, absl::MakeSpan(gradient));

  // The paths stay as they were drawn, since the flow takes the residuals as given.
  const auto loss_at = [&](float& weight, float value) {
    const float before = std::exchange(weight, value);
    const double gaussian = batch.gaussian_loss(model);
    const double loss = gaussian + batch.velocity_loss(model);
    weight = before;
    return loss;
  };
  constexpr float kStep = 0.01F;
  for (const ResidualNet& net : {kShape.embedding(), kShape.velocity()}) {
    for (size_t index = 0; index < net.layer_count(); ++index) {
      const Dense layer = net.layer(index);
      for (size_t row = 0; row < layer.outputs; ++row) {
        const size_t column = row % 3 == 0 ? layer.inputs : random.below(layer.inputs);
        float& weight = layer.rows(absl::MakeSpan(weights))[row][column];
        const double slope =
            (loss_at(weight, weight + kStep) - loss_at(weight, weight - kStep)) / (2 * kStep);
        EXPECT_NEAR(layer.rows(absl::MakeSpan(gradient))[row][column], slope,
                    2e-3 + 2e-3 * std::abs(slope))
            << "layer " << index << ", row " << row;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Paths, MatchingGradient, ::testing::Values(Path::kTrig, Path::kLinear));

std::vector<float> trained_weights(size_t worker_count) {
  const MatchingTrainer::Settings settings = {.seed = 5, .rounds = 2, .batch_size = 384};
  const std::vector<double> cells = normal_values(500 * kShape.example_size(), 3);
  const Rows<const double> examples(cells.data(), 500, kShape.example_size());
  const auto carve = [&](Arena& arena) {
    return MatchingTrainer(arena, kShape, settings, worker_count);
  };
  testing::Workspace workspace(Arena::measure(carve));
  MatchingTrainer trainer = carve(workspace.arena());
  testing::ShuffledExecutor executor(worker_count);
  trainer.initialise(examples);
  while (!trainer.is_finished()) trainer.train_round(examples, examples.slice(0, 100), executor);
  return {trainer.best_model().weights.begin(), trainer.best_model().weights.end()};
}

TEST(MatchingTrainer, GivesTheSameBitsOnAnyThreadsAndSimdTarget) {
  EXPECT_EQ(trained_weights(1), trained_weights(7));
  testing::expect_same_on_all_fma_targets([] { return trained_weights(2); });
}

}  // namespace
}  // namespace knell::flow
