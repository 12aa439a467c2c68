#include "lib/mbhb/sky.hpp"

#include "lib/math/random.hpp"
#include "tests/support/space_source.hpp"
#include "tests/support/workspace.hpp"

namespace knell::mbhb {
namespace {

using math::kPi;

constexpr double kSquareDegrees = math::square(180 / kPi);

/// A Gaussian in the plane that touches the sphere.
struct Mode {
  double weight, latitude, longitude, length, width, tilt;

  [[nodiscard]] double peak() const { return weight / (2 * kPi * length * width); }

  [[nodiscard]] Point draw(Random& random) const {
    const detector::SkyBasis sky(latitude, longitude);
    const Complex offset =
        Complex{length * random.normal(), width * random.normal()} * math::phasor(tilt);
    detector::Vector3 x{};
    for (size_t i = 0; i < 3; ++i) {
      x[i] = -sky.k[i] + offset.real() * sky.u[i] + offset.imag() * sky.v[i];
    }
    Point point{};
    point[kLatitude] = math::atan2(x[2], std::sqrt(x[0] * x[0] + x[1] * x[1]));
    point[kLongitude] = math::atan2(x[1], x[0]) + (x[1] < 0 ? 2 * kPi : 0);
    return point;
  }
};

/// Above a density p, a mode has the area 2 pi length width ln(peak / p) and all but p / peak of
/// its weight.
double exact_area(const std::vector<Mode>& modes) {
  for (double level = 1e12;; level *= 0.999) {
    double inside = 0;
    double area = 0;
    for (const Mode& mode : modes) {
      if (mode.peak() < level) continue;
      inside += mode.weight * (1 - level / mode.peak());
      area += mode.weight / mode.peak() * math::log(mode.peak() / level);
    }
    if (inside >= 0.9) return area * kSquareDegrees;
  }
}

Rows<const double> rows_of(const std::vector<Point>& points) {
  return {points.front().data(), points.size(), kParameterCount};
}

/// From a chain that stays where it is with the probability `stay`.
template <class Draw>
double estimated_area(size_t count, double stay, Draw draw) {
  Random random({count}, Purpose::kTest);
  std::vector<Point> points = {draw(random)};
  while (points.size() < count) {
    points.push_back(random.uniform() < stay ? points.back() : draw(random));
  }
  testing::Workspace scratch(sky_area_scratch_size(count));
  const Result<SkyMap> map = sky_map(rows_of(points), scratch.arena(), {});
  EXPECT_TRUE(map.ok());
  return map.ok() ? map->area_deg2 : 0;
}

template <class Draw>
void expect_area(double exact, Draw draw) {
  for (const auto& [count, stay] : {std::pair(2000, 0.0), {4000, 0.0}, {8000, 0.6}, {40000, 0.8}}) {
    const double ratio = estimated_area(count, stay, draw) / exact;
    EXPECT_NEAR(ratio, 1, 0.1) << count << " draws";
  }
}

void expect_area(const std::vector<Mode>& modes) {
  expect_area(exact_area(modes), [&](Random& random) {
    double rest = random.uniform();
    size_t index = 0;
    while (index + 1 < modes.size() && (rest -= modes[index].weight) > 0) ++index;
    return modes[index].draw(random);
  });
}

TEST(SkyArea, OfEightNarrowElongatedUnequalModes) {
  expect_area({{0.40, 0.9, 0.3, 1e-2, 1e-4, 0.1},
               {0.25, -0.9, 0.3, 4e-3, 4e-4, 0.2},
               {0.12, 0.5, 1.9, 2e-2, 2e-4, 0.33},
               {0.10, -0.2, 1.9, 3e-3, 1e-4, 0.45},
               {0.06, 0.1, 3.4, 5e-3, 2e-4, 0},
               {0.04, -1.2, 3.4, 1e-3, 5e-4, 0.7},
               {0.02, 1.3, 5.0, 8e-3, 1e-4, 0.25},
               {0.01, -0.6, 5.0, 1e-2, 1e-3, 0.9}});
}

TEST(SkyArea, OfAModeOnAPole) { expect_area({{1, kPi / 2, 0, 0.05, 0.01, 0.1}}); }

TEST(SkyArea, OfAModeOnTheLongitudeCut) { expect_area({{1, 0.4, 0, 0.02, 1e-4, 0.05}}); }

TEST(SkyArea, OfANarrowModeBesideAWideOne) {
  expect_area({{0.5, 0.4, 1, 1e-3, 1e-4, 0.3}, {0.5, -0.4, 2, 0.08, 0.03, 0}});
}

/// Uniform between two sines of the latitude.
auto zone(double low, double high) {
  return [=](Random& random) {
    const double z = low + (high - low) * random.uniform();
    Point point{};
    point[kLatitude] = math::atan2(z, std::sqrt(1 - z * z));
    point[kLongitude] = 2 * kPi * random.uniform();
    return point;
  };
}

TEST(SkyArea, OfTheWholeSky) { expect_area(0.9 * 4 * kPi * kSquareDegrees, zone(-1, 1)); }

TEST(SkyArea, OfAThinRing) {
  // A Gaussian across the ring, of which 90% is within 1.645 sigma.
  expect_area(2 * kPi * math::cos(0.7) * 2 * 1.645 * 0.01 * kSquareDegrees, [](Random& random) {
    Point point{};
    point[kLatitude] = 0.7 + 0.01 * random.normal();
    point[kLongitude] = 2 * kPi * random.uniform();
    return point;
  });
}

TEST(SkyArea, OfAFixedPositionIsZero) {
  EXPECT_EQ(estimated_area(100, 0, [](Random&) { return testing::kTable4; }), 0);
}

TEST(SkyMap, GivesEachPlaceItsCredibleRegion) {
  const Mode mode = {1, -0.6, 4, 0.01, 0.01, 0};
  Random random({1}, Purpose::kTest);
  std::vector<Point> points(6000);
  for (Point& point : points) point = mode.draw(random);
  testing::Workspace scratch(sky_area_scratch_size(points.size()));
  std::vector<double> room(500 * SkyMap::kColumnCount);
  const auto map = sky_map(rows_of(points), scratch.arena(), {room.data(), 500, 4});
  ASSERT_TRUE(map.ok());
  ASSERT_EQ(map->places.count(), 500);

  // Within r sigma, a round Gaussian has the probability 1 - exp(-r^2 / 2).
  double error = 0;
  for (size_t i = 0; i < 500; ++i) {
    const Span<const double> place = map->places[i];
    const double east = (place[SkyMap::kLongitudeRad] - mode.longitude) * std::cos(mode.latitude);
    const double r = std::hypot(east, place[SkyMap::kLatitudeRad] - mode.latitude) / mode.width;
    EXPECT_NEAR(place[SkyMap::kProbability], static_cast<double>(i + 1) / 500, 1e-12);
    error += std::abs(place[SkyMap::kProbability] - (1 - std::exp(-r * r / 2))) / 500;
  }
  EXPECT_LT(error, 0.06);
  const double half_area = 2 * kPi * std::log(2) * math::square(mode.width) * kSquareDegrees;
  EXPECT_NEAR(map->places[249][SkyMap::kAreaDeg2] / half_area, 1, 0.1);
  EXPECT_NEAR(map->places[449][SkyMap::kAreaDeg2] / map->area_deg2, 1, 1e-9);
}

TEST(SkyModes, AreTheImagesOfTheReference) {
  const Point reference = testing::kOtherSource;
  Random random({1}, Purpose::kTest);
  std::vector<Point> draws;
  std::vector<std::uint8_t> expected;
  for (std::uint8_t mode = 0; mode < 8; ++mode) {
    for (int i = 0; i <= mode; ++i) {
      Point near = reference;
      near[kLongitude] += 1.5 * (random.uniform() - 0.5);
      near[kLatitude] += random.uniform() - 0.5;
      draws.push_back(sky_image(near, mode));
      expected.push_back(mode);
    }
  }
  std::vector<std::uint8_t> modes(draws.size());
  const Result<SkyModeWeights> weights =
      sky_modes(rows_of(draws), reference, absl::MakeSpan(modes));
  ASSERT_TRUE(weights.ok());
  EXPECT_EQ(modes, expected);
  for (int mode = 0; mode < 8; ++mode) EXPECT_DOUBLE_EQ((*weights)[mode], (mode + 1) / 36.0);
  EXPECT_EQ(sky_modes(rows_of(draws), reference, {}).error(), Error::kSizeMismatch);
}

}  // namespace
}  // namespace knell::mbhb
