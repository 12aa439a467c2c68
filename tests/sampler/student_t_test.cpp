#include "lib/sampler/student_t.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "lib/math/elementary.hpp"

namespace knell::sampler {
namespace {

/// Squared radii of a t with a whole number of degrees of freedom, as a ratio of chi-squares.
std::vector<double> draw_squared_radii(int dimension, int degrees_of_freedom, double scale) {
  Random random({1, 0}, Purpose::kTest);
  const auto chi_square = [&](int terms) {
    double total = 0;
    for (int i = 0; i < terms; ++i) total += math::square(random.normal());
    return total;
  };
  std::vector<double> squared_radii(20000);
  for (double& value : squared_radii) {
    value = scale * scale * degrees_of_freedom * chi_square(dimension);
    value /= chi_square(degrees_of_freedom);
  }
  return squared_radii;
}

TEST(StudentT, FitRecoversThreeDegreesOfFreedomAndTheScale) {
  for (const int dimension : {1, 2, 10}) {
    const std::vector<double> squared_radii = draw_squared_radii(dimension, 3, 0.4);
    const std::vector<double> weights(squared_radii.size(), 1.0);
    const StudentT t = StudentT::fit(dimension, squared_radii, weights, 100);
    EXPECT_NEAR(t.degrees_of_freedom, 3, 0.35) << dimension;
    EXPECT_NEAR(t.scale, 0.4, 0.015) << dimension;
  }
}

TEST(StudentT, FitFollowsTheWeightsAndStopsAtTheLimit) {
  std::vector<double> squared_radii = draw_squared_radii(4, 100, 1);
  std::vector<double> weights(squared_radii.size(), 1.0);
  squared_radii.resize(30000, 1e6);
  weights.resize(30000, 0.0);
  const StudentT t = StudentT::fit(4, squared_radii, weights, 20);
  EXPECT_EQ(t.degrees_of_freedom, 20);
  EXPECT_NEAR(t.scale, 1, 0.05);
}

TEST(StudentT, OneDegreeOfFreedomIsCauchy) {
  std::array squared_radii = {9.0};
  StudentT{1, 1, 2}.log_density(absl::MakeSpan(squared_radii));
  EXPECT_NEAR(squared_radii[0], std::log(2 / (math::kPi * (4 + 9))), 1e-12);
}

// In two dimensions P(r > R) = (1 + R^2 / (nu scale^2))^(-nu / 2).
TEST(StudentT, StepsKeepTheDensityAndAFullStepForgetsItsStart) {
  const StudentT t{2, 4, 1.5};
  for (const double step_size : {0.6, 1.0}) {
    constexpr int kChains = 20000;
    int outside = 0;
    for (int chain = 0; chain < kChains; ++chain) {
      Random random({2, 0}, Purpose::kTest, chain);
      std::array point = {100.0, 100.0};
      t.step(absl::MakeSpan(point), 1, random);
      if (step_size < 1) {
        for (int i = 0; i < 5; ++i) t.step(absl::MakeSpan(point), step_size, random);
      }
      outside += std::hypot(point[0], point[1]) > 3 ? 1 : 0;
    }
    EXPECT_NEAR(static_cast<double>(outside) / kChains, 0.25, 0.012) << step_size;
  }
}

}  // namespace
}  // namespace knell::sampler
