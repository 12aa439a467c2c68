#include "lib/sampler/flow_moves.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/math/statistics.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kCount = 8192;
constexpr Settings kSettings = {.particles = kCount};

std::vector<double> normal_draws(double mean, double sigma, std::uint64_t seed) {
  std::vector<double> values(kCount);
  Random({seed, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(values));
  for (double& value : values) value = mean + sigma * value;
  return values;
}

/// Eight sharp modes, which a mixture fits better than a flow.
std::vector<double> comb_draws() {
  std::vector<double> values = normal_draws(0, 0.01, 1);
  for (size_t i = 0; i < kCount; ++i) values[i] += 0.5 * static_cast<double>(i % 8) - 1.75;
  return values;
}

TrainingSet equal_weights(Arena& arena, const std::vector<double>& points) {
  TrainingSet set(arena, kCount, 1);
  set.select_weighted({points.data(), kCount, 1}, std::vector(kCount, 0.0),
                      std::vector(kCount, 1.0 / kCount), {1, 0});
  return set;
}

// With ln L = x the posterior is N(1, 1), and the proposals are fitted to something else.
TEST(FlowMoves, KeepTheTargetHoweverPoorlyTheyFitIt) {
  for (const std::vector<double>& training : {normal_draws(0, 0.7, 1), comb_draws()}) {
    SerialExecutor executor;
    testing::Workspace workspace(1 << 24);
    FlowMoves moves(workspace.arena(), 1, kSettings, 1);
    const TrainingSet set = equal_weights(workspace.arena(), training);
    ASSERT_FALSE(workspace.arena().exhausted());
    moves.initialise({Prior::normal(0, 1)}, 1);
    moves.adapt(set, {1, 0}, executor);

    const std::vector<double> start = normal_draws(1, 1, 2);
    std::vector<double> points = start;
    std::vector<double> log_likelihoods = start;
    std::vector<double> log_weights(2 * kCount);
    const Particles particles = {{points.data(), kCount, 1}, absl::MakeSpan(log_likelihoods)};
    const Jumps jumps = {{log_weights.data(), kCount}, {log_weights.data() + kCount, kCount}};
    for (std::uint64_t step = 1; step <= 60; ++step) {
      const bool jump = step % 4 == 0;
      moves.propose(particles, 1, jump, {1, step}, executor);
      EXPECT_EQ(moves.accept(moves.proposed().flat(), 1, {1, step}, particles, jumps), jump);
    }
    EXPECT_LT(math::correlation(start, points), 0.7);
    EXPECT_NEAR(math::mean(points), 1, 4 / std::sqrt(kCount));
    EXPECT_NEAR(math::variance(points), 1, 4 * std::sqrt(2.0 / kCount));
  }
}

TEST(MixtureProposal, IsNormalisedAndGivesEachModeItsShare) {
  testing::Workspace workspace(1 << 22);
  MixtureProposal mixture(workspace.arena(), 1, kCount, kCount);
  const std::vector<double> comb = comb_draws();
  const TrainingSet set = equal_weights(workspace.arena(), comb);
  ASSERT_FALSE(workspace.arena().exhausted());
  mixture.initialise();
  mixture.fit(set, {1, 0});

  std::vector<double> proposed(kCount);
  std::vector<double> log_ratios(kCount);
  mixture.propose({comb.data(), kCount, 1}, std::vector(kCount, 1.0), {1, 1},
                  {proposed.data(), kCount, 1}, absl::MakeSpan(log_ratios));
  double prior_mass = 0;
  double hits = 0;
  for (size_t i = 0; i < kCount; ++i) {
    if (std::abs(std::abs(proposed[i]) - 0.25) > 0.02) continue;
    prior_mass += std::exp(log_ratios[i]) / kCount;
    hits += 1.0 / kCount;
  }
  EXPECT_NEAR(prior_mass, 2 * (math::normal_cdf(0.27) - math::normal_cdf(0.23)), 0.003);
  EXPECT_NEAR(hits, 0.21, 0.04);
}

}  // namespace
}  // namespace knell::sampler
