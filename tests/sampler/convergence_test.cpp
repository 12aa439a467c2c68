#include "lib/sampler/convergence.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lib/math/random.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kChains = 2000;
constexpr size_t kSnapshots = 40;

/// The mixing of unit normal AR(1) chains, to which `offset(chain, step)` is added.
template <class Offset>
Mixing mixing_of(double correlation, Offset offset) {
  testing::Workspace workspace(size_t{1} << 20);
  Trace trace(workspace.arena(), kSnapshots, kChains, 1);
  Random random({1, 0}, Purpose::kTest);
  std::vector<double> x(kChains);
  random.fill_normal(absl::MakeSpan(x));
  for (size_t step = 0; step < kSnapshots; ++step) {
    const Rows<double> snapshot = trace.next();
    for (size_t chain = 0; chain < kChains; ++chain) {
      x[chain] =
          correlation * x[chain] + std::sqrt(1 - correlation * correlation) * random.normal();
      snapshot[chain][0] = 1e9 + x[chain] + offset(chain, step);
    }
  }
  return measure_mixing(trace);
}

TEST(Mixing, MatchesTheAutocorrelationTime) {
  const Mixing mixing = mixing_of(0.5, [](size_t, size_t) { return 0; });
  EXPECT_NEAR(mixing.effective_draws / (kChains * kSnapshots), (1 - 0.5) / (1 + 0.5), 0.04);
  EXPECT_LT(mixing.drift, 3);
}

TEST(Mixing, SeesChainsStuckInModesButNotASingleStray) {
  const auto stuck = [](size_t chain, size_t) { return chain % 5 == 0 ? 100 : 0; };
  EXPECT_LT(mixing_of(0, stuck).effective_draws, 1.05 * kChains);
  const auto stray = [](size_t chain, size_t) { return chain == 0 ? 1000 : 0; };
  EXPECT_GT(mixing_of(0, stray).effective_draws, 0.8 * kChains * kSnapshots);
}

TEST(Mixing, SeesDrift) {
  EXPECT_GT(mixing_of(0, [](size_t, size_t step) { return step < 5 ? 0.3 : 0; }).drift, 6);
}

TEST(Trace, StaysEvenlySpacedWhenItThins) {
  testing::Workspace workspace(1024);
  Trace trace(workspace.arena(), 4, 1, 1);
  for (int step = 0; step < 14; ++step) fill(trace.next().flat(), step);
  EXPECT_THAT(trace.rows().flat(), ::testing::ElementsAre(0, 4, 8, 12));
  trace.drop_older_half();
  EXPECT_THAT(trace.rows().flat(), ::testing::ElementsAre(8, 12));
}

}  // namespace
}  // namespace knell::sampler
