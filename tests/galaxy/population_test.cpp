#include <algorithm>

#include "tests/galaxy/support.hpp"

namespace knell::testing {
namespace {

template <class Value>
double mean(const Binaries& binaries, Value value) {
  double sum = 0;
  for (const Binary& binary : binaries) sum += value(binary);
  return sum / static_cast<double>(binaries.size());
}

/// From df/dt = (96/5) pi^(8/3) M^(5/3) f^(11/3).
double chirp_mass_s(const Binary& b) {
  return std::pow(b.drift_hz_per_s * 5 / 96 / std::pow(kPi, 8.0 / 3), 0.6) *
         std::pow(b.frequency_hz, -2.2);
}

/// From A = 2 M^(5/3) (pi f)^(2/3) / d.
double distance_kpc(const Binary& b) {
  return 2 * std::pow(chirp_mass_s(b), 5.0 / 3) * std::pow(kPi * b.frequency_hz, 2.0 / 3) /
         b.amplitude / 1.029271e11;
}

/// How far a binary is towards a point of the sky.
double kpc_towards(const Binary& b, double latitude_deg, double longitude_deg) {
  const double latitude = latitude_deg * kPi / 180;
  const double across = std::cos(b.longitude - longitude_deg * kPi / 180);
  return distance_kpc(b) * (std::sin(b.latitude) * std::sin(latitude) +
                            std::cos(b.latitude) * std::cos(latitude) * across);
}

TEST(Population, HasItsStatedDistributions) {
  const Binaries binaries = draw(1, 0, 100'000);
  const auto average = [&](auto value) { return mean(binaries, value); };
  EXPECT_NEAR(average([](auto& b) { return b.frequency_hz > 2e-4; }), std::pow(2, -8.0 / 3), 4e-3);
  EXPECT_NEAR(average([](auto& b) { return std::pow(std::cos(b.inclination), 2); }), 1.0 / 3, 4e-3);
  EXPECT_NEAR(average([](auto& b) { return std::cos(b.inclination); }), 0, 7e-3);
  EXPECT_NEAR(average([](auto& b) { return std::sin(2 * b.psi) + std::sin(b.phase); }), 0, 0.012);
  // By quadrature of the mass function, with the secondary's mass uniform from 0.15 up.
  EXPECT_NEAR(average(chirp_mass_s) / 4.925491e-6, 0.4302, 1e-3);

  // The Galaxy's centre and north pole, in ecliptic coordinates.
  const auto to_centre = [](auto& b) { return kpc_towards(b, -5.536, 266.840); };
  const auto height = [](auto& b) { return kpc_towards(b, 29.811, 180.023) + 0.03; };
  EXPECT_NEAR(average(to_centre), 8.1, 0.05);
  EXPECT_NEAR(average([&](auto& b) { return std::pow(to_centre(b) - 8.1, 2); }), 3 * 2.5 * 2.5,
              0.5);
  EXPECT_NEAR(average(height), 0, 3e-3);
  EXPECT_NEAR(average([&](auto& b) { return std::abs(height(b)); }), 0.3 * std::log(2), 3e-3);
}

TEST(Population, DependsOnItsSeed) {
  EXPECT_NE(draw(1, 0, 1)[0].frequency_hz, draw(2, 0, 1)[0].frequency_hz);
  EXPECT_EQ(draw(1, 0, 12)[11].frequency_hz, draw(1, 11, 1)[0].frequency_hz);
}

/// A tenth of the Galaxy, less the many binaries below the band that is looked at.
class PartOfTheGalaxy {
 public:
  static constexpr size_t kShare = 10;

  PartOfTheGalaxy() {
    constexpr size_t kChunk = 100'000;
    Binaries binaries;
    for (size_t first = 0; first < KNELL_GALAXY_SIZE / kShare; first += kChunk) {
      std::ranges::copy_if(draw(1, static_cast<int64_t>(first), kChunk), back_inserter(binaries),
                           [](auto& b) { return b.frequency_hz > 4e-4 && b.frequency_hz < 3e-3; });
    }
    foreground_ = scene_.sum(binaries);
  }

  /// The whole Galaxy's periodogram of A and E on a day, over the one-year fit, in a band.
  double level(double day, double low_hz, double high_hz) {
    scene_.layout.start_time_s = day * kDayS;
    scene_.layout.first_bin = std::lround(low_hz * kDayS);
    const size_t count = std::lround((high_hz - low_hz) * kDayS);
    const std::vector<double> parts = scene_.data(foreground_, 2 * count);
    double sum = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      const double f = static_cast<double>(scene_.layout.first_bin + i / 2 % count) / kDayS;
      sum += 2 / kDayS * parts[i] * parts[i] / (taiji_psd(f, 1) - taiji_psd(f, 0));
    }
    return kShare * sum / static_cast<double>(2 * count);
  }

 private:
  Scene scene_;
  Foreground foreground_;
};

TEST(Population, LeavesAForegroundNearTheFitThatPeaksTwiceAYear) {
  PartOfTheGalaxy galaxy;
  for (const double low_hz : {5e-4, 1e-3, 1.5e-3}) {
    constexpr int kDays = 24;
    double level = 0;
    for (int i = 0; i < kDays; ++i) level += galaxy.level(365.0 * i / kDays, low_hz, low_hz + 5e-4);
    EXPECT_NEAR(std::log(level / kDays), 0, std::log(1.5)) << low_hz;
  }

  // One day's periodogram scatters by a tenth, so five are averaged.
  const auto level_around = [&](double day) {
    double sum = 0;
    for (const double offset : {-2, -1, 0, 1, 2}) sum += galaxy.level(day + offset, 5e-4, 1.5e-3);
    return sum / 5;
  };
  double yearly = 0;
  for (int month = 0; month < 12; ++month) yearly += level_around(365.25 / 12 * month) / 12;
  // A + E takes 1 + 6 c^2 + c^4 of a source at the cosine c from the triangle's normal, which is
  // 16/5 over the sky. On day 0 the normal is the Galaxy's pole, so c = 0 for the whole disc. On
  // days 88 and 271 it is nearest to the Galaxy's centre, and on day 176 it is square to that
  // alone.
  EXPECT_NEAR(level_around(0) / yearly, 5.0 / 16, 0.06);
  EXPECT_LT(level_around(176), yearly);
  EXPECT_GT(level_around(88), 1.2 * yearly);
  EXPECT_GT(level_around(271), 1.2 * yearly);
}

}  // namespace
}  // namespace knell::testing
