#include <gmock/gmock.h>

#include <array>

#include "capi/include/knell.h"
#include "tests/support/simd_targets.hpp"

namespace knell::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Selftest, PassesWithFmaAndDisownsThePromiseWithout) {
  for_each_simd_target([](bool has_fma) {
    std::array<char, KNELL_MESSAGE_SIZE> report = {};
    knell_error error = {};
    const knell_status status = knell_selftest_run(2, report.data(), report.size(), &error);
    EXPECT_THAT(report.data(), HasSubstr(hwy::TargetName(hwy::SupportedTargets())));
    if (has_fma) {
      EXPECT_EQ(status, KNELL_OK) << error.message << "\nIf that is meant, run ./dev golden.";
      EXPECT_THAT(report.data(), EndsWith("checks give the recorded bytes.\n"));
    } else {
      EXPECT_EQ(status, KNELL_INTERNAL_ERROR);
      EXPECT_THAT(error.message, HasSubstr("does not hold here"));
      EXPECT_THAT(report.data(), Not(HasSubstr("ok")));
    }
  });
}

TEST(Selftest, RefusesBadArgumentsAndCutsItsReport) {
  std::array<char, 6> report = {'x'};
  EXPECT_EQ(knell_selftest_run(1, nullptr, 5, nullptr), KNELL_INVALID_INPUT);
  EXPECT_EQ(knell_selftest_run(-1, report.data(), report.size(), nullptr), KNELL_INVALID_INPUT);
  EXPECT_STREQ(report.data(), "");
  knell_selftest_run(1, report.data(), report.size(), nullptr);
  EXPECT_STREQ(report.data(), "knell");
}

}  // namespace
}  // namespace knell::testing
