#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>

namespace knell::testing {

/// Calls `body(has_fma)` once on each SIMD target that this build and CPU support, best first.
template <class Body>
void for_each_simd_target(Body body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body(target != HWY_SCALAR && target != HWY_EMU128);
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Expects `compute()` to return the same on every target with FMA.
template <class Compute>
void expect_same_on_all_fma_targets(Compute compute) {
  const auto expected = compute();
  for_each_simd_target([&](bool has_fma) {
    if (has_fma) {
      EXPECT_TRUE(compute() == expected);
    }
  });
}

}  // namespace knell::testing
