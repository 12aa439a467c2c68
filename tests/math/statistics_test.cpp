#include "lib/math/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "lib/math/calibration.hpp"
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

TEST(Calibration, GivesTheTabulatedSignificance) {
  EXPECT_DOUBLE_EQ(kolmogorov_distance({0.1, 0.2, 0.3, 0.9}), 0.45);
  // The 5% and 1% points of Miller's (1956) table, and of the limit.
  EXPECT_NEAR(kolmogorov_p_value(0.40925, 10), 0.05, 0.003);
  EXPECT_NEAR(kolmogorov_p_value(0.16081, 100), 0.01, 0.0003);
  EXPECT_NEAR(kolmogorov_p_value(1.3581e-3, 1'000'000), 0.05, 1e-4);
  EXPECT_EQ(kolmogorov_p_value(1e-3, 500), 1);
  EXPECT_NEAR(combined_p_value({0.1, 0.2}), 0.02 * (1 - std::log(0.02)), 1e-14);
  EXPECT_EQ(combined_p_value({0.5, 0}), 0);
}

TEST(Calibration, BinomialQuantilesHoldForFewTrialsAndForMany) {
  // Two fair coins give at most 0, 1 and 2 heads with chances of 1/4, 3/4 and 1.
  EXPECT_EQ(binomial_quantile(0.24, 2, 0.5), 0U);
  EXPECT_EQ(binomial_quantile(0.26, 2, 0.5), 1U);
  EXPECT_EQ(binomial_quantile(0.76, 2, 0.5), 2U);
  EXPECT_EQ(binomial_quantile(normal_cdf(2), 1'000'000, 0.5), 501'000U);
}

}  // namespace
}  // namespace knell::math
