#include "lib/flow/trainer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::flow {
namespace {

constexpr size_t kCount = 4000;
constexpr double kThickness = 0.2;

/// Trains on points along a parabola, with a latent that is as good as normal.
struct Training {
  explicit Training(size_t workers = 1)
      : executor(workers),
        workspace(Arena::measure([&](Arena& arena) { return Trainer(arena, 2, kCount, workers); })),
        trainer(workspace.arena(), 2, kCount, workers) {
    Random random({1, 0}, Purpose::kTest);
    flow.initialise(absl::MakeSpan(parameters), random);
    random.fill_normal(absl::MakeSpan(points));
    std::iota(groups.begin(), groups.end(), 0);
    for (size_t n = 0; n < kCount; ++n) {
      const double x = points[2 * n];
      const double y = points[2 * n + 1];
      points[2 * n + 1] = 0.6 * (x * x - 1) + kThickness * y;
      if (is_held_out(groups[n])) true_losses.push_back((x * x + y * y) / 2 + std::log(kThickness));
    }
  }

  [[nodiscard]] TrainingSet set() const {
    return {{points.data(), kCount, 2}, weights, groups, 1e6};
  }
  void train() { trainer.train(flow, absl::MakeSpan(parameters), set(), {1, 0}, executor); }
  double loss() { return trainer.held_out_loss(flow, parameters, set(), executor); }

  testing::ShuffledExecutor executor;
  testing::Workspace workspace;
  Trainer trainer;
  SplineFlow flow{2};
  std::vector<float> parameters = std::vector<float>(flow.parameter_count());
  std::vector<double> points = std::vector<double>(2 * kCount);
  std::vector<double> weights = std::vector<double>(kCount, 1);
  std::vector<std::uint32_t> groups = std::vector<std::uint32_t>(kCount);
  std::vector<double> true_losses;
};

TEST(Trainer, ReachesTheTrueDensityAndIgnoresPointsOfNoWeight) {
  Training training;
  ASSERT_NEAR(training.true_losses.size(), kCount / 5.0, 3);
  const double true_loss =
      std::accumulate(training.true_losses.begin(), training.true_losses.end(), 0.0) /
      static_cast<double>(training.true_losses.size());
  for (size_t n = 0; n < kCount; n += 2) {
    if (is_held_out(training.groups[n])) continue;
    training.points[2 * n + 1] *= -1;
    training.weights[n] = 0;
  }
  EXPECT_GT(training.loss(), true_loss + 1);
  training.train();
  EXPECT_NEAR(training.loss(), true_loss, 0.06);
}

TEST(Trainer, KeepsNothingThatTheHeldOutPointsContradict) {
  Training training;
  training.train();
  const std::vector<float> trained = training.parameters;
  for (size_t n = 0; n < kCount; ++n) {
    if (!is_held_out(training.groups[n])) training.points[2 * n + 1] *= -1;
  }
  training.train();
  EXPECT_EQ(training.parameters, trained);
}

TEST(Trainer, LeavesTheFlowAloneIfOneGroupIsAllThereIs) {
  for (std::uint32_t group = 0; group < 5; ++group) {
    Training training;
    const std::vector<float> blank = training.parameters;
    fill(training.groups, group);
    training.train();
    EXPECT_EQ(training.parameters, blank);
  }
}

TEST(Trainer, BitsDependOnNeitherWorkersNorVectorWidth) {
  const auto trained = [](size_t workers) {
    Training training(workers);
    training.train();
    return training.parameters;
  };
  EXPECT_EQ(trained(1), trained(3));
  testing::expect_same_on_all_fma_targets([&] { return trained(1); });
}

}  // namespace
}  // namespace knell::flow
