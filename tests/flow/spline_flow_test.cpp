#include "lib/flow/spline_flow.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/flow/spline.hpp"
#include "lib/math/elementary.hpp"
#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::flow {
namespace {

constexpr size_t kBatch = SplineFlow::kBatch;

std::vector<double> normal_values(size_t count, double spread, std::uint64_t seed) {
  std::vector<double> values(count);
  Random({seed, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(values));
  for (double& value : values) value *= spread;
  return values;
}

std::vector<float> normal_floats(size_t count, double spread, std::uint64_t seed) {
  const std::vector<double> values = normal_values(count, spread, seed);
  return {values.begin(), values.end()};
}

/// A flow whose parameters are moved off the identity by noise of the given spread.
struct Bent {
  Bent(size_t dimension, double spread)
      : flow(dimension),
        workspace(
            Arena::measure([&](Arena& arena) { return SplineFlow::Scratch(arena, dimension); })),
        scratch(workspace.arena(), dimension),
        parameters(flow.parameter_count()) {
    Random random({1, 0}, Purpose::kTest);
    flow.initialise(absl::MakeSpan(parameters), random);
    const std::vector<float> noise = normal_floats(parameters.size(), spread, 2);
    for (size_t i = 0; i < noise.size(); ++i) parameters[i] += noise[i];
  }

  Rows<double> rows(std::vector<double>& points) const {
    return {points.data(), points.size() / flow.dimension(), flow.dimension()};
  }

  std::vector<float> forward(std::vector<double>& points) {
    const Span<const float> log_jacobian = flow.forward(parameters, rows(points), scratch);
    return {log_jacobian.begin(), log_jacobian.end()};
  }

  /// The sum over the points of -ln(density), with a standard normal latent.
  double loss(std::vector<double> points) {
    double total = 0;
    for (const float log_jacobian : forward(points)) total -= log_jacobian;
    for (const double value : points) total += value * value / 2 + math::kLogSqrtTwoPi;
    return total;
  }

  std::vector<float> gradient(std::vector<double> points) {
    std::vector<float> result(parameters.size(), NAN);
    forward(points);
    flow.backward(parameters, rows(points), absl::MakeSpan(result), scratch);
    return result;
  }

  SplineFlow flow;
  testing::Workspace workspace;
  SplineFlow::Scratch scratch;
  std::vector<float> parameters;
};

TEST(Spline, GradientsMatchFiniteDifferences) {
  constexpr size_t kCount = 256;
  constexpr float kStep = 2e-3F;
  // The last row is x. The loss is y - ln(dy/dx), and some samples lie outside the spline.
  std::vector<float> inputs = normal_floats((kSplineShapeSize + 1) * kCount, 2, 1);
  const Rows<float> all(inputs.data(), kSplineShapeSize + 1, kCount);
  for (float& value : all.slice(0, 2).flat()) value /= 8;
  const Rows<float> shape = all.slice(0, kSplineShapeSize);
  std::vector<float> gradients(inputs.size());
  const Rows<float> gradient(gradients.data(), all.count(), kCount);
  spline_backward(shape, all[kSplineShapeSize], std::vector(kCount, 1.0F), gradient,
                  gradient[kSplineShapeSize]);

  const auto losses_after_moving = [&](size_t row, float change) {
    for (float& value : all[row]) value += change;
    std::vector<float> y(kCount);
    std::vector<float> log_jacobian(kCount);
    spline_forward(shape, all[kSplineShapeSize], absl::MakeSpan(y), absl::MakeSpan(log_jacobian));
    for (float& value : all[row]) value -= change;
    for (size_t n = 0; n < kCount; ++n) y[n] -= log_jacobian[n];
    return y;
  };
  for (size_t row = 0; row < all.count(); ++row) {
    const std::vector<float> above = losses_after_moving(row, kStep);
    const std::vector<float> below = losses_after_moving(row, -kStep);
    size_t mismatches = 0;
    for (size_t n = 0; n < kCount; ++n) {
      const float difference = (above[n] - below[n]) / (2 * kStep);
      if (!(std::abs(difference - gradient[row][n]) < 2e-3F * (1 + std::abs(difference)))) {
        ++mismatches;
      }
    }
    // The second derivative jumps at a knot, and about one step in 200 crosses one.
    EXPECT_LE(mismatches, 4) << row;
  }
}

TEST(SplineFlow, StartsAsTheIdentityUpToOrder) {
  std::vector<double> points = {0.3, -1.7, 5};
  EXPECT_NEAR(Bent(3, 0).forward(points)[0], 0, 1e-5);
  EXPECT_NEAR(points[0], 5, 1e-5);
  EXPECT_NEAR(points[1], -1.7, 1e-5);
  EXPECT_NEAR(points[2], 0.3, 1e-5);
}

TEST(SplineFlow, InverseUndoesForward) {
  for (const size_t dimension : {1, 2, 7, 33}) {
    // Every input adds to a log scale, and a flow that shrinks a thousandfold loses those digits.
    Bent bent(dimension, 0.05 / std::sqrt(dimension));
    const std::vector<double> start = normal_values(50 * dimension, 1.5, 3);
    std::vector<double> points = start;
    const std::vector<float> there = bent.forward(points);
    EXPECT_GT(std::abs(there[0]), 0.01);
    const auto back = bent.flow.inverse(bent.parameters, bent.rows(points), bent.scratch);
    for (size_t i = 0; i < start.size(); ++i) ASSERT_NEAR(points[i], start[i], 1e-4);
    for (size_t n = 0; n < there.size(); ++n) ASSERT_NEAR(back[n], there[n], 1e-3);
  }
}

TEST(SplineFlow, ItsDensityIntegratesToOne) {
  constexpr int kReach = 120;
  Bent bent(2, 0.06);
  double total = 0;
  // The grid is uniform in asinh(x), to reach the tails.
  constexpr double kSpacing = 4.0 / kReach;
  for (int i = -kReach; i <= kReach; ++i) {
    for (int j = -kReach; j <= kReach; ++j) {
      const double area = kSpacing * kSpacing * std::cosh(i * kSpacing) * std::cosh(j * kSpacing);
      total += area * std::exp(-bent.loss({std::sinh(i * kSpacing), std::sinh(j * kSpacing)}));
    }
  }
  EXPECT_NEAR(total, 1, 2e-3);
}

TEST(SplineFlow, GradientMatchesFiniteDifferences) {
  for (const size_t dimension : {1, 3, 18}) {
    Bent bent(dimension, 0.02);
    const std::vector<double> points = normal_values(kBatch * dimension, 1, 3);
    const std::vector<float> gradient = bent.gradient(points);
    const std::vector<float> centre = bent.parameters;
    for (std::uint64_t seed = 10; seed < 20; ++seed) {
      const std::vector<float> step = normal_floats(centre.size(), 5e-5, seed);
      const auto loss_at = [&](float sign) {
        for (size_t i = 0; i < step.size(); ++i) bent.parameters[i] = centre[i] + sign * step[i];
        return bent.loss(points);
      };
      double predicted = 0;
      double typical = 0;
      for (size_t i = 0; i < step.size(); ++i) {
        predicted += gradient[i] * step[i];
        typical = std::hypot(typical, gradient[i] * step[i]);
      }
      // The difference itself is good to about 0.5%: it rounds, and some samples cross a knot.
      EXPECT_NEAR((loss_at(1) - loss_at(-1)) / 2, predicted, 0.015 * typical) << dimension;
    }
  }
}

TEST(SplineFlow, BitsDoNotDependOnTheVectorWidth) {
  Bent bent(18, 0.03);
  const std::vector<double> start = normal_values(kBatch * 18, 1.5, 3);
  testing::expect_same_on_all_fma_targets([&] {
    std::vector<double> points = start;
    bent.flow.inverse(bent.parameters, bent.rows(points), bent.scratch);
    return std::pair(points, bent.gradient(start));
  });
}

}  // namespace
}  // namespace knell::flow
