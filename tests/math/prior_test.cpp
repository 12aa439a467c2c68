#include "lib/math/prior.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace knell {
namespace {

constexpr std::array kPriors = {
    Prior::uniform(-24, -19), Prior::periodic(-3, 3),     Prior::log_uniform(1e-3, 5),
    Prior::normal(2500, 100), Prior::normal(1, 2, -5, 2), Prior::normal(0, 1, 12, 14),
    Prior::normal(0, 1, 0),   Prior::sine(0.1, 3),        Prior::cosine(-1.5, 0.2)};

// The density of x(z) must be phi(z) / x'(z): that fixes the map and the normalisation together.
TEST(Prior, DensityIsThatOfTheMappedNormal) {
  for (const Prior& prior : kPriors) {
    ASSERT_TRUE(prior.validate().ok());
    for (const double z : {-3.0, -0.4, 0.0, 1.1, 3.5}) {
      const double slope = (prior.value_at(z + 1e-4) - prior.value_at(z - 1e-4)) / 2e-4;
      double x = prior.value_at(z);
      EXPECT_NEAR(prior.log_density(x), -z * z / 2 - math::kLogSqrtTwoPi - std::log(slope), 1e-6);
      prior.to_normal({&x, 1});
      EXPECT_NEAR(x, z, 1e-9);
    }
  }
}

TEST(Prior, ValuesStayInsideTheBounds) {
  for (const Prior& prior : kPriors) {
    for (const double z : {-50.0, 50.0}) {
      EXPECT_TRUE(std::isfinite(prior.log_density(prior.value_at(z))));
    }
  }
  EXPECT_EQ(Prior::fixed(7).value_at(-2), 7);
  EXPECT_EQ(Prior::uniform(0, 1).log_density(1.5), -math::kInfinity);
}

TEST(Prior, RefusesImpossiblePriors) {
  for (const Prior& prior :
       {Prior::uniform(1, 1), Prior::uniform(0, math::kInfinity), Prior::log_uniform(0, 1),
        Prior::normal(0, 0), Prior::normal(0, 1, 50, 60), Prior::fixed(NAN), Prior::sine(-1, 1),
        Prior::cosine(0, 2)}) {
    EXPECT_FALSE(prior.validate().ok());
  }
}

}  // namespace
}  // namespace knell
