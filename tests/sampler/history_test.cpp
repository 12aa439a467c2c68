#include "lib/sampler/history.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lib/math/statistics.hpp"
#include "lib/sampler/journal.hpp"
#include "lib/sampler/resampling.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

// With a unit normal prior and ln L = -k x^2 / 2, each rung is N(0, 1 / (1 + beta k)), and its
// evidence is (1 + beta k)^(-1/2).
TEST(History, FollowsTheExactEvidenceBeyondItsWindow) {
  constexpr size_t kParticles = 4000;
  constexpr double kCurvature = 1e16;
  const auto make = [](Arena& arena) { return History(arena, kParticles, 1); };
  testing::Workspace workspace(Arena::measure(make));
  History history = make(workspace.arena());
  std::vector<double> x(kParticles);
  std::vector<double> log_likelihoods(kParticles);
  Temperature temperature;
  while (temperature.beta < 1) {
    Random({1, history.generations()}, Purpose::kTest).fill_normal(absl::MakeSpan(x));
    for (size_t i = 0; i < kParticles; ++i) {
      x[i] /= std::sqrt(1 + temperature.beta * kCurvature);
      log_likelihoods[i] = -kCurvature * x[i] * x[i] / 2;
    }
    history.add({{x.data(), kParticles, 1}, absl::MakeSpan(log_likelihoods)}, temperature);
    const double previous = temperature.beta;
    temperature = history.reweight(0.8 * kParticles);
    ASSERT_GT(temperature.beta, previous);
    EXPECT_NEAR(temperature.log_evidence, -std::log1p(temperature.beta * kCurvature) / 2, 0.15);
    if (temperature.beta < 1) {
      EXPECT_NEAR(math::effective_sample_size(history.weights()) / kParticles, 0.8, 0.02);
    }
  }
  EXPECT_GT(history.generations(), History::kWindow);
}

TEST(Resampling, PicksInProportionAndNeverAZeroWeight) {
  std::vector<std::uint32_t> picks(4);
  for (const double offset : {1e-12, 0.5, 1 - 1e-12}) {
    resample({0, 0.25, 0, 0.75, 0}, offset, absl::MakeSpan(picks));
    EXPECT_THAT(picks, ::testing::ElementsAre(1, 3, 3, 3));
  }
}

TEST(Journal, KeepsEvenlySpacedStepsAndTheLast) {
  testing::Workspace workspace(Arena::measure([](Arena& empty) { return Journal(empty); }));
  Arena arena = workspace.arena();
  Journal journal(arena);
  std::vector<double> values(100), scratch(100);
  for (size_t i = 0; i < 100; ++i) values[i] = static_cast<double>(i * 37 % 100);
  const auto record = [&](Phase phase, std::uint64_t calls) {
    journal.record({phase, 0.25, 7, 0, calls}, values, absl::MakeSpan(scratch));
  };
  record(Phase::kPrior, 5000);
  for (std::uint64_t step = 0; step < 999; ++step) record(Phase::kAnnealing, step);
  record(Phase::kFinished, 999);

  const Rows<const double> rows = journal.rows();
  ASSERT_EQ(rows.count(), 251);
  for (size_t i = 0; i < 250; ++i) EXPECT_EQ(rows[i][Journal::kLikelihoodCalls], 4 * i);
  EXPECT_THAT(rows[250], ::testing::ElementsAre(999, 0.25, 5, 50, 95, 7));
}

}  // namespace
}  // namespace knell::sampler
