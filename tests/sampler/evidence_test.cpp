#include "lib/sampler/evidence.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "lib/math/random.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kChains = 512;
constexpr size_t kSnapshots = 16;

/// Jumps from q = N(0, 1) to a posterior N(1, 1), so ln w = ln Z + x - 1/2. Odd chains have no
/// share, and hold nonsense. ln Z is 5, and `late_change` more in the newer half.
struct ShiftedNormal {
  explicit ShiftedNormal(double late_change) {
    Random random({1, 0}, Purpose::kTest);
    for (size_t step = 0; step < kSnapshots; ++step) {
      const double log_evidence = step < kSnapshots / 2 ? 5 : 5 + late_change;
      const Rows<double> snapshot = jumps.next();
      for (size_t chain = 0; chain < kChains; ++chain) {
        const bool counts = chain % 2 == 0;
        snapshot[chain][kCurrentLogWeight] = counts ? log_evidence + random.normal() + 0.5 : -100;
        snapshot[chain][kProposedLogWeight] = log_evidence + random.normal() - 0.5;
        snapshot[chain][kStateShare] = counts ? 2 : 0;
      }
    }
  }

  testing::Workspace workspace{1 << 20};
  Trace jumps{workspace.arena(), kSnapshots, kChains, kJumpColumnCount};
  Span<double> scratch = workspace.arena().take<double>(kSnapshots * kChains * kJumpColumnCount);
};

TEST(Evidence, TheBridgeFindsItWhateverAProposalIsWorth) {
  const ShiftedNormal run(0);
  for (const double worth : {1.0, 30.0}) {
    const Evidence evidence = bridge_evidence(run.jumps, worth, run.scratch);
    EXPECT_LT(evidence.log_error, 0.02);
    EXPECT_NEAR(evidence.log_value, 5, 3 * evidence.log_error);
  }
}

TEST(Evidence, DriftShowsAChangeBetweenTheHalves) {
  const ShiftedNormal steady(0);
  EXPECT_LT(evidence_drift(steady.jumps, 30, steady.scratch), 3);
  const ShiftedNormal growing(0.2);
  EXPECT_GT(evidence_drift(growing.jumps, 30, growing.scratch), 4);
}

}  // namespace
}  // namespace knell::sampler
