#include "lib/mbhb/nulls.hpp"

#include "tests/support/space_source.hpp"

namespace knell::mbhb {
namespace {

using testing::kDayS;
using testing::Spectra;

/// Taiji in generation 2, whose first two nulls are at the bins 2158.5 and 4317.0 of a day.
struct Data : Spectra {
  explicit Data(size_t count = 4800, double duration_s = kDayS)
      : Spectra({testing::mission("taiji"), 2}, duration_s, 9, count) {}

  void set_source(double chirp_mass, double distance_mpc) {
    Point point = testing::kTable4;
    point[kChirpMass] = chirp_mass;
    point[kDistance] = distance_mpc;
    set_signal(observatory, point);
  }

  size_t mask(std::optional<Window> window = std::nullopt) {
    const Result<size_t> count =
        mask_nulls({observatory, duration_s, first_bin, a, e, psd, window}, absl::MakeSpan(psd));
    EXPECT_TRUE(count.ok());
    EXPECT_EQ(*count, std::ranges::count(psd, math::kInfinity));
    return *count;
  }

  Observatory observatory = testing::observatory_at("taiji", 30, 2);
};

TEST(Nulls, CleanSpectraKeepEveryBin) {
  std::uint64_t seed = 0;
  for (const double chirp_mass : {3e4, 1.5e5, 3e5, 5e5, 7e5}) {
    for (const double distance_mpc : {1e2, 1e4, 1e9}) {
      for (const size_t count : {2140, 2151, 4800}) {
        Data data(count);
        data.set_source(chirp_mass, distance_mpc);
        EXPECT_EQ(data.mask(), 0) << chirp_mass << " " << distance_mpc << " " << count;
        data.add_noise(data.psd, ++seed);
        EXPECT_EQ(data.mask(), 0) << chirp_mass << " " << distance_mpc << " " << count;
      }
    }
  }
}

TEST(Nulls, AShortCleanSpectrumKeepsEveryBinUnderASharpRingdown) {
  Point point = testing::kTable4;
  point[kChi1] = point[kChi2] = 0.99;
  point[kDistance] = 5e3;
  for (int step = 0; step < 40; ++step) {
    point[kChirpMass] = 3e5 + 1e4 * step;
    Data data(250, 7200);
    data.set_signal(data.observatory, point);
    EXPECT_EQ(data.mask(), 0) << point[kChirpMass];
  }
}

TEST(Nulls, ABinOnANullIsMaskedAlone) {
  Data data(2500, 2000 / detector::null_spacing_hz(testing::mission("taiji").constellation, 2));
  data.add_noise(data.psd, 1);
  EXPECT_EQ(data.mask(), 1);
  EXPECT_EQ(data.psd[2000 - 9], math::kInfinity);
}

TEST(Nulls, AFloorIsMaskedAsFarAsItMatters) {
  for (const size_t width : {10, 30, 150}) {
    for (const double distance_mpc : {1e4, 1e9}) {
      // The floor is read from a few noisy bins, so one mask is uncertain by about a fifth.
      double sum = 0;
      for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Data data(2880);
        data.set_source(3e5, distance_mpc);
        data.add_noise(data.psd, seed);
        const double floor = data.psd[2158 - 9 + width];
        const auto spoiled = std::count_if(data.psd.begin() + 1500, data.psd.end(),
                                           [&](double psd) { return floor > psd / 4; });
        data.add_noise(std::vector<double>(2880, floor), 1000 + seed);
        const double ratio = static_cast<double>(data.mask()) / static_cast<double>(spoiled);
        EXPECT_GT(ratio, 0.5) << width << " " << distance_mpc;
        sum += ratio;
      }
      EXPECT_NEAR(sum / 20, 1, 0.15) << width << " " << distance_mpc;
    }
  }
}

TEST(Nulls, AFloorIsFoundFromABandThatEndsShortOfTheNull) {
  Data data(2140);
  data.add_noise(data.psd, 1);
  data.add_noise(std::vector<double>(2140, data.psd[2158 - 9 - 100]), 2);
  EXPECT_NEAR(static_cast<double>(data.mask()), 190, 60);
}

TEST(Nulls, AWindowsReachIsAlwaysMasked) {
  Data data(2880);
  EXPECT_EQ(data.mask(Window{0, kDayS}), 2 * Window::kReachBins);
  EXPECT_EQ(data.psd[2158 - 9 + Window::kReachBins], math::kInfinity);
}

}  // namespace
}  // namespace knell::mbhb
