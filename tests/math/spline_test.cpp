#include "lib/math/spline.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "tests/support/workspace.hpp"

namespace knell::math {
namespace {

// A cubic with a jump in its third derivative at an inner knot is itself a not-a-knot spline.
TEST(CubicSpline, ReproducesAPiecewiseCubicOnUnevenKnots) {
  const auto exact = [](double x) {
    return Complex(x * x * x - 2 * x + 1, x * x + std::pow(std::max(x - 0.5, 0.0), 3));
  };
  const std::vector<double> knots = {-2, -1.9, -0.3, 0.5, 0.6, 2, 3};
  std::vector<Complex> values(knots.size());
  std::ranges::transform(knots, values.begin(), exact);
  testing::Workspace workspace(1024);
  CubicSpline spline(knots.size(), workspace.arena());
  ASSERT_TRUE(spline.fit(knots, values).ok());
  for (int i = -16; i <= 24; ++i) EXPECT_LT(std::abs(spline(i / 8.0) - exact(i / 8.0)), 1e-12);
}

TEST(CubicSpline, RefusesRepeatedOrTooFewKnots) {
  for (const std::vector<double>& knots : {std::vector<double>{0, 1, 1, 2}, {0, 1, 2}}) {
    testing::Workspace workspace(1024);
    CubicSpline spline(knots.size(), workspace.arena());
    EXPECT_EQ(spline.fit(knots, std::vector<Complex>(knots.size())).error(),
              Error::kInvalidArgument);
  }
}

}  // namespace
}  // namespace knell::math
