#include "lib/math/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "lib/math/elementary.hpp"

namespace knell::math {
namespace {

TEST(Statistics, MomentsAndQuantiles) {
  const std::vector<double> values = {1, 2, 3, 6};
  EXPECT_DOUBLE_EQ(mean(values), 3);
  EXPECT_DOUBLE_EQ(variance(values), 14.0 / 3);
  EXPECT_DOUBLE_EQ(correlation(values, {-2, -4, -6, -12}), -1);
  EXPECT_EQ(correlation(values, {5, 5, 5, 5}), 0);
  EXPECT_DOUBLE_EQ(quantile_of_sorted(values, 0.5), 2.5);
  EXPECT_DOUBLE_EQ(quantile_of_sorted(values, 1), 6);
}

TEST(Statistics, NormalisesHugeAndVanishingWeights) {
  std::vector<double> weights = {5000, 5000 + std::log(3.0), -kInfinity};
  EXPECT_NEAR(normalise_log_weights(absl::MakeSpan(weights)), 5000 + std::log(4.0), 1e-11);
  EXPECT_THAT(weights, ::testing::Pointwise(::testing::DoubleNear(1e-12), {0.25, 0.75, 0.0}));
  EXPECT_NEAR(effective_sample_size(weights), 1.6, 1e-11);

  weights.assign(3, -kInfinity);
  EXPECT_EQ(normalise_log_weights(absl::MakeSpan(weights)), -kInfinity);
  EXPECT_EQ(effective_sample_size(weights), 0);
}

}  // namespace
}  // namespace knell::math
