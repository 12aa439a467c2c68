#include "lib/sampler/gaussian_mixture.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "lib/math/elementary.hpp"
#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kPoints = 3001;

/// Fitted to 97% of a broad mode at (-1, 0), and 3% of a narrow one at (2, 1).
class FittedMixture : public ::testing::Test {
 protected:
  FittedMixture() {
    mixture_.initialise(0.05);
    random_.fill_normal(points_.flat());
    for (size_t i = 0; i < kPoints; ++i) {
      const Span<double> p = points_[i];
      const bool is_rare = i % 33 == 0;
      p[1] = is_rare ? 1 + 0.02 * p[1] : 0.3 * p[0] + 0.1 * p[1];
      p[0] = is_rare ? 2 + 0.02 * p[0] : -1 + 0.3 * p[0];
    }
    const std::vector<double> weights(kPoints, 1.0 / kPoints);
    for (int round = 0; round < 4; ++round) mixture_.fit(points_, weights, random_);
  }

  double density(double x, double y) {
    const std::array<double, 2> point = {x, y};
    double log_density = 0;
    mixture_.evaluate({point.data(), 1, 2}, {&log_density, 1});
    return std::exp(log_density);
  }

  /// The mixture's mass in a box, by the midpoint rule.
  double mass(double left, double right, double bottom, double top) {
    constexpr double kStep = 0.01;
    double total = 0;
    for (int i = 0; left + i * kStep < right; ++i) {
      for (int j = 0; bottom + j * kStep < top; ++j) {
        total += density(left + (i + 0.5) * kStep, bottom + (j + 0.5) * kStep);
      }
    }
    return total * kStep * kStep;
  }

  testing::Workspace workspace_{size_t{1} << 20};
  GaussianMixture mixture_{workspace_.arena(), 2, 8, 1, kPoints};
  Rows<double> points_ = workspace_.arena().take_rows<double>(kPoints, 2);
  Random random_{{1, 0}, Purpose::kTest};
};

TEST_F(FittedMixture, IsNormalisedAndResolvesARareMode) {
  EXPECT_NEAR(mass(-4.5, 4.5, -4.5, 4.5), 1, 1e-3);
  EXPECT_GT(mass(1.9, 2.1, 0.9, 1.1), 0.025);
}

TEST_F(FittedMixture, KeepsAPlantedComponentThatHasNoPoints) {
  const std::array<double, 4> factor = {0.02, 0, 0, 0.02};
  mixture_.plant(0, {0, -3}, {factor.data(), 2, 2});
  mixture_.fit(points_, std::vector<double>(kPoints, 1.0 / kPoints), random_);
  EXPECT_GT(mass(-0.1, 0.1, -3.1, -2.9), 0.01);
}

TEST_F(FittedMixture, StepsLeaveItsDensityInvariant) {
  const double expected = mass(-1, 4.5, 0.1, 4.5);
  double inside = 0;
  constexpr int kChains = 20000;
  for (int chain = 0; chain < kChains; ++chain) {
    std::array<double, 2> point{};
    std::uint32_t component = mixture_.pick(random_.uniform());
    for (const double size : {1.0, 0.3, 0.8, 0.5}) {
      std::array<double, 2> noise = {random_.normal(), random_.normal()};
      mixture_.step(component, size, absl::MakeSpan(noise), absl::MakeSpan(point));
      double log_density = 0;
      mixture_.evaluate({point.data(), 1, 2}, {&log_density, 1}, {random_.uniform()},
                        {&component, 1});
    }
    inside += point[0] > -1 && point[1] > 0.1 ? 1 : 0;
  }
  EXPECT_NEAR(inside / kChains, expected, 0.012);
}

TEST_F(FittedMixture, GivesTheSameBitsOnEveryTarget) {
  testing::expect_same_on_all_fma_targets([&] {
    std::vector<double> log_densities(kPoints);
    mixture_.evaluate(points_, absl::MakeSpan(log_densities));
    return log_densities;
  });
}

}  // namespace
}  // namespace knell::sampler
