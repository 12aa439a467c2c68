#include "lib/math/elementary.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/math/random.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell {
namespace {

std::vector<double> uniform_values(double low, double high) {
  Random random({1, 0}, Purpose::kTest);
  std::vector<double> values(1003);
  for (double& value : values) value = low + (high - low) * random.uniform();
  return values;
}

TEST(Elementary, AgreesWithLibmOnEveryTarget) {
  testing::for_each_simd_target([](bool) {
    for (const double x : uniform_values(-700, 700)) {
      EXPECT_NEAR(math::exp(x) / std::exp(x), 1, 1e-15);
      EXPECT_NEAR(math::log(std::exp(x)), x, 2e-13);
      EXPECT_NEAR(math::sin(x), std::sin(x), 3e-13);
      EXPECT_NEAR(math::cos(x), std::cos(x), 3e-13);
      EXPECT_NEAR(math::atan2(std::sin(x), std::cos(x)), std::remainder(x, math::kTwoPi), 1e-13);
      EXPECT_NEAR(math::log_gamma(std::abs(x) / 20), std::lgamma(std::abs(x) / 20), 1e-13);
    }
  });
}

TEST(Elementary, HandlesTheEdgesOfItsDomain) {
  testing::for_each_simd_target([](bool) {
    EXPECT_EQ(math::exp(-math::kInfinity), 0);
    EXPECT_EQ(math::exp(1e300), math::kInfinity);
    EXPECT_TRUE(std::isnan(math::exp(NAN)));
    EXPECT_EQ(math::log(0), -math::kInfinity);
    EXPECT_EQ(math::log(math::kInfinity), math::kInfinity);
    EXPECT_TRUE(std::isnan(math::log(-1)));
    EXPECT_EQ(math::normal_cdf(-math::kInfinity), 0);
    EXPECT_EQ(math::normal_cdf(math::kInfinity), 1);
    EXPECT_NEAR(math::phasor(1e12 + 0.25).imag(), 1, 1e-15);
  });
}

TEST(Elementary, NormalDistributionIsAccurateInItsTail) {
  for (const double z : uniform_values(-36, 4)) {
    const double expected = std::erfc(-z / std::sqrt(2.0)) / 2;
    EXPECT_NEAR(math::normal_cdf(z) / expected, 1, 5e-13);
    EXPECT_NEAR(math::normal_quantile(expected), z, z < 0 ? 3e-14 : 1e-11);
  }
}

TEST(Elementary, BitsDependOnNeitherTargetNorBatch) {
  const std::vector<double> x = uniform_values(0, 1);
  testing::expect_same_on_all_fma_targets([&] {
    std::vector<double> y = x;
    std::vector<double> sine = x;
    math::normal_quantile(y, absl::MakeSpan(y));
    math::phasor(y, absl::MakeSpan(y), absl::MakeSpan(sine));
    for (size_t i = 0; i < x.size(); ++i) {
      EXPECT_EQ(sine[i], math::phasor(math::normal_quantile(x[i])).imag());
      y[i] += math::atan2(x[i], sine[i]);
    }
    return y;
  });
}

}  // namespace
}  // namespace knell
