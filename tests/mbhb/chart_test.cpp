#include "lib/mbhb/chart.hpp"

#include <gtest/gtest.h>

#include <Eigen/LU>
#include <cmath>

#include "lib/mbhb/amplitude_prior.hpp"
#include "lib/mbhb/isotropic_factor.hpp"
#include "tests/support/mbhb_event.hpp"

namespace knell::mbhb {
namespace {

using testing::kOtherSource;
using Coordinates = std::array<double, kShapeCount>;

Ridge curved_ridge() {
  std::vector<double> values(60 * kShapeCount);
  Random({1, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(values));
  const Rows<double> rows(values.data(), 60, kShapeCount);
  for (size_t i = 0; i < rows.count(); ++i)
    rows[i][kChirpMass] = 0.1 * rows[i][kMassRatio] * rows[i][kChi2];
  return Ridge(rows);
}

TEST(Ridge, PassesThroughAPolynomialSheet) {
  const auto height = [ridge = curved_ridge()](double x, double y) {
    Coordinates at = {0, x, 0, y};
    ridge.shift(1, absl::MakeSpan(at));
    return at[kChirpMass];
  };
  EXPECT_NEAR(height(0.5, -1.2) - height(0, 0), 0.1 * 0.5 * -1.2, 1e-4);
}

// The density in the coordinates must be that of the parameters times |d parameters / d
// coordinates|.
TEST(Chart, InvertsAndCarriesThePriorsDensity) {
  std::vector<Prior> patch = testing::paper_priors();
  patch[kLatitude] = Prior::uniform(-1, 0);
  for (const std::vector<Prior>& priors : {testing::paper_priors(), patch}) {
    for (const char* name : {"taiji", "tianqin"}) {
      const Chart chart(priors, testing::observatory_at(name, 100), {3e-3, 200, 4, curved_ridge()});
      Coordinates base{};
      chart.to_coordinates({kOtherSource.data(), 1, kParameterCount},
                           {base.data(), 1, kShapeCount});
      const auto point_for = [&](size_t coordinate, double step) {
        Coordinates moved = base;
        moved[coordinate] += step;
        Point point{};
        chart.to_points({moved.data(), 1, kShapeCount}, {point.data(), 1, kParameterCount});
        return point;
      };
      Eigen::Matrix<double, kShapeCount, kShapeCount> jacobian;
      double log_density = 0;
      for (int i = 0; i < jacobian.rows(); ++i) {
        const Parameter parameter = kShapeParameters[i];
        EXPECT_NEAR(point_for(0, 0)[parameter] / kOtherSource[parameter], 1, 1e-9);
        log_density += priors[parameter].log_density(kOtherSource[parameter]);
        for (int k = 0; k < jacobian.cols(); ++k) {
          jacobian(i, k) = (point_for(k, 1e-5)[parameter] - point_for(k, -1e-5)[parameter]) / 2e-5;
        }
      }
      EXPECT_NEAR(chart.log_prior(base, kOtherSource),
                  log_density + std::log(std::abs(jacobian.determinant())), 1e-6);
    }
  }
}

TEST(AmplitudePrior, HasAFactorWithoutAnglesIfItIsIsotropic) {
  std::vector<Prior> priors = testing::paper_priors();
  for (const Prior& distance : {Prior::uniform(10, 1e6), Prior::log_uniform(10, 1e6)}) {
    priors[kDistance] = distance;
    const AmplitudePrior prior(priors, 100);
    ASSERT_TRUE(is_isotropic(prior));
    const Amplitudes z = amplitudes_of(kOtherSource);
    Point point = {};
    prior.write_parameters(z, 0.5, absl::MakeSpan(point));
    EXPECT_NEAR(std::log(isotropic_factor(z, distance)), prior.log_factor(point), 1e-12);
    EXPECT_EQ(isotropic_factor(z, Prior::uniform(1, 10)), 0);
  }
  priors[kPolarisation] = Prior::uniform(0, 2);
  EXPECT_FALSE(is_isotropic(AmplitudePrior(priors, 100)));
}

TEST(AmplitudePrior, FindsEachSymmetricCopyOfTheLinearParameters) {
  const AmplitudePrior prior(testing::paper_priors(), 100);
  const Amplitudes z = amplitudes_of(kOtherSource);
  std::vector<double> phases;
  for (const double uniform : {0.1, 0.35, 0.6, 0.85}) {
    Point point = {};
    prior.write_parameters(z, uniform, absl::MakeSpan(point));
    EXPECT_NEAR(point[kDistance] / kOtherSource[kDistance], 1, 1e-12);
    EXPECT_NEAR(point[kInclination], kOtherSource[kInclination], 1e-12);
    for (size_t k = 0; k < z.size(); ++k)
      EXPECT_NEAR(std::abs(amplitudes_of(point)[k] / z[k] - 1.0), 0, 1e-12);
    EXPECT_LT(point[kPolarisation], math::kPi);
    phases.push_back(point[kPhase]);
  }
  std::sort(phases.begin(), phases.end());
  for (size_t j = 1; j < phases.size(); ++j)
    EXPECT_NEAR(phases[j] - phases[j - 1], math::kPi / 2, 1e-12);
}

}  // namespace
}  // namespace knell::mbhb
