#include "lib/mbhb/frames.hpp"

#include "lib/math/random.hpp"
#include "lib/mbhb/priors.hpp"
#include "tests/support/space_source.hpp"

namespace knell::mbhb {
namespace {

using testing::kOtherSource;
using testing::kTable4;
using testing::observatory_at;

constexpr std::array kFrameParameters = {kCoalescenceTime, kLatitude, kLongitude, kPolarisation};

Point draw(Random& random) {
  Point normal{};
  Point point{};
  random.fill_normal(absl::MakeSpan(normal));
  from_normal(kPaperPriors, {normal.data(), 1, normal.size()}, {point.data(), 1, point.size()});
  return point;
}

// The literal values are from a NumPy code that multiplies the three rotation matrices.
TEST(Frames, MatchAnIndependentCode) {
  const Point table4 = to_detector_frame(observatory_at("taiji", 30), kTable4);
  EXPECT_NEAR(table4[kCoalescenceTime] - kTable4[kCoalescenceTime], 475.71835, 1e-5);
  EXPECT_NEAR(table4[kLatitude], 1.01324565, 1e-8);
  EXPECT_NEAR(table4[kLongitude], 3.05855192, 1e-8);
  EXPECT_NEAR(table4[kPolarisation], 1.05252516, 1e-8);

  Observatory turned = observatory_at("taiji", 200);
  turned.constellation.orbit_phase_rad = 1.4;
  const Point other = to_detector_frame(turned, kOtherSource);
  const std::array expected = {-601.5797345638, -1.007504676845, 0.6273352451387, 1.861157397865};
  for (size_t i = 0; i < 4; ++i) EXPECT_NEAR(other[kFrameParameters[i]], expected[i], 1e-8);
}

TEST(Frames, AreEachOthersInverses) {
  Random random({1}, Purpose::kTest);
  for (const char* name : {"lisa", "tianqin"}) {
    for (int i = 0; i < 200; ++i) {
      const Observatory observatory = observatory_at(name, 365 * random.uniform());
      const Point point = draw(random);
      const Point back = to_barycentre_frame(observatory, to_detector_frame(observatory, point));
      for (size_t p = 0; p < kParameterCount; ++p) ASSERT_NEAR(back[p], point[p], 1e-8) << p;
    }
  }
}

TEST(Frames, PutTianQinsTargetOnThePole) {
  Point target = kTable4;
  target[kLatitude] = -4.7 * math::kPi / 180;
  target[kLongitude] = 120.5 * math::kPi / 180;
  EXPECT_NEAR(to_detector_frame(observatory_at("tianqin", 7), target)[kLatitude], math::kPi / 2,
              1e-12);
}

TEST(Frames, MovingBetweenDaysHasItsStatedJacobian) {
  const Observatory from = observatory_at("taiji", 1);
  const Observatory to = observatory_at("taiji", 140);
  const MovedPoint moved = move_reference_time(from, to, kOtherSource);

  std::array<std::array<double, 4>, 4> slopes{};
  for (size_t i = 0; i < 4; ++i) {
    const double step = i == 0 ? 1 : 1e-4;
    Point up = kOtherSource;
    Point down = kOtherSource;
    up[kFrameParameters[i]] += step;
    down[kFrameParameters[i]] -= step;
    up = move_reference_time(from, to, up).point;
    down = move_reference_time(from, to, down).point;
    for (size_t j = 0; j < 4; ++j) {
      slopes[i][j] = (up[kFrameParameters[j]] - down[kFrameParameters[j]]) / (2 * step);
    }
  }
  double determinant = 1;
  for (size_t i = 0; i < 4; ++i) {
    determinant *= slopes[i][i];
    for (size_t row = i + 1; row < 4; ++row) {
      const double factor = slopes[row][i] / slopes[i][i];
      for (size_t j = 0; j < 4; ++j) slopes[row][j] -= factor * slopes[i][j];
    }
  }
  const double measure = math::cos(moved.point[kLatitude]) / math::cos(kOtherSource[kLatitude]);
  EXPECT_GT(std::abs(moved.jacobian - 1), 1e-5);
  EXPECT_NEAR(moved.jacobian, std::abs(determinant) * measure, 1e-7);
}

TEST(PaperPriors, AreValidAndInsideTheDomain) {
  for (size_t p = 0; p < kParameterCount; ++p) {
    EXPECT_TRUE(kPaperPriors[p].validate().ok());
    EXPECT_GE(kPaperPriors[p].minimum, kDomain[p].minimum);
    EXPECT_LE(kPaperPriors[p].maximum, kDomain[p].maximum);
  }
  // The box's volume, with 2 for each of cos theta_jn and sin latitude.
  const double volume = 9e5 * 0.9 * 4 * 1728 * 94e3 * 4 * (4 * math::pow(math::kPi, 3));
  const double density = math::sin(kTable4[kInclination]) * math::cos(kTable4[kLatitude]) / volume;
  EXPECT_NEAR(log_prior_density(kPaperPriors, kTable4), math::log(density), 1e-12);
}

}  // namespace
}  // namespace knell::mbhb
