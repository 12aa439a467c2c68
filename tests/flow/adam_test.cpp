#include "lib/flow/adam.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "tests/support/workspace.hpp"

namespace knell::flow {
namespace {

constexpr size_t kCount = 16;

/// Where a parameter ends that starts at 1, if all have the same series of gradients.
float descend(const Adam::Settings& settings, const std::vector<float>& gradients) {
  testing::Workspace workspace(Arena::measure([](Arena& arena) { return Adam(arena, kCount); }));
  Adam adam(workspace.arena(), kCount);
  std::vector<float> parameters(kCount, 1);
  for (const float gradient : gradients) {
    adam.step(settings, std::vector(kCount, gradient), absl::MakeSpan(parameters));
  }
  return parameters.back();
}

TEST(Adam, FollowsThePublishedRule) {
  const std::vector<float> gradients = {0.5F, -2, 0.25F, 1};
  double parameter = 1;
  double mean = 0;
  double square = 0;
  for (size_t t = 1; t <= gradients.size(); ++t) {
    mean = 0.9 * mean + 0.1 * gradients[t - 1];
    square = 0.99 * square + 0.01 * gradients[t - 1] * gradients[t - 1];
    const double direction =
        mean / (1 - std::pow(0.9, t)) / std::sqrt(square / (1 - std::pow(0.99, t)));
    parameter -= 0.1 * (direction + 0.3 * parameter);
  }
  EXPECT_NEAR(descend({0.1F, 0.3F, 100}, gradients), parameter, 1e-5);
}

TEST(Adam, ClipsLongGradientsAndIgnoresThoseThatAreNotFinite) {
  // Sixteen elements of 0.25 have a norm of 1.
  const float expected = descend({0.1F, 0, 100}, {0.1F, -0.25F});
  EXPECT_FLOAT_EQ(descend({0.1F, 0, 1}, {0.1F, NAN, -64, INFINITY}), expected);
}

}  // namespace
}  // namespace knell::flow
