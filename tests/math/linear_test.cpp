#include "lib/math/linear.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

namespace knell::math {
namespace {

using ::testing::ElementsAre;

TEST(Linear, FactorsSolvesAndMultiplies) {
  std::vector<double> values = {4, 2, 2, 10};
  const Rows<double> matrix(values.data(), 2, 2);
  ASSERT_TRUE(cholesky_in_place(matrix).ok());
  EXPECT_THAT(values, ElementsAre(2, 0, 1, 3));
  EXPECT_NEAR(log_determinant_lower(matrix), std::log(6.0), 1e-15);

  std::vector<double> x = {1, 2};
  multiply_lower(matrix, absl::MakeSpan(x));
  EXPECT_THAT(x, ElementsAre(2, 7));
  solve_lower(matrix, absl::MakeSpan(x));
  EXPECT_THAT(x, ElementsAre(1, 2));
}

TEST(Linear, RefusesIndefiniteAndNanMatrices) {
  for (const double off_diagonal : {2.0, std::nan("")}) {
    std::vector<double> values = {1, off_diagonal, off_diagonal, 1};
    EXPECT_EQ(cholesky_in_place({values.data(), 2, 2}).error(), Error::kNotPositiveDefinite);
  }
}

TEST(Linear, WeightedMoments) {
  const std::vector<double> points = {0, 0, 4, -8, NAN, NAN};
  std::vector<double> mean(2);
  std::vector<double> covariance(4);
  weighted_moments({points.data(), 3, 2}, {3, 1, 0}, absl::MakeSpan(mean),
                   {covariance.data(), 2, 2});
  EXPECT_THAT(mean, ElementsAre(1, -2));
  EXPECT_THAT(covariance, ElementsAre(3, -6, -6, 12));
}

}  // namespace
}  // namespace knell::math
