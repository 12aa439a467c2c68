#include "lib/math/random.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <vector>

#include "lib/math/statistics.hpp"

namespace knell {
namespace {

TEST(Random, IsPhilox) {
  // Random123's known answer for a zero key and counter.
  Random random({0, 0}, Purpose{0});
  EXPECT_EQ(random.bits(), 0x16554d9eca36314cU);
  EXPECT_EQ(random.bits(), 0xdb20fe9d672d0fdcU);
}

TEST(Random, EveryPartOfTheAddressSelectsAnotherStream) {
  const std::set<std::uint64_t> first_words = {
      Random({1, 1}, Purpose::kTest, 1).bits(), Random({2, 1}, Purpose::kTest, 1).bits(),
      Random({1, 2}, Purpose::kTest, 1).bits(), Random({1, 1}, Purpose::kProposal, 1).bits(),
      Random({1, 1}, Purpose::kTest, 2).bits()};
  EXPECT_EQ(first_words.size(), 5U);
}

TEST(Random, NormalsPassKolmogorovSmirnov) {
  std::vector<double> draws(2000001);
  Random({3, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(draws));
  const Span<const double> all = draws;
  EXPECT_NEAR(math::correlation(all.first(2000000), all.last(2000000)), 0, 0.002);
  std::sort(draws.begin(), draws.end());
  for (size_t i = 0; i < draws.size(); i += 100) {
    const double level = static_cast<double>(i) / static_cast<double>(draws.size());
    ASSERT_NEAR(std::erfc(-draws[i] / std::sqrt(2.0)) / 2, level, 0.00115);  // The 1% level.
  }
}

TEST(Random, GammaHasItsMoments) {
  for (const double shape : {0.5, 1.0, 7.5}) {
    Random random({4, 0}, Purpose::kTest);
    std::vector<double> draws(50000);
    for (double& draw : draws) draw = random.gamma(shape);
    EXPECT_NEAR(math::mean(draws) / shape, 1, 0.02);
    EXPECT_NEAR(math::variance(draws) / shape, 1, 0.06);
  }
}

}  // namespace
}  // namespace knell
