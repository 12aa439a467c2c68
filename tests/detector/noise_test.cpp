#include "lib/detector/noise.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "lib/data/noise_curves.hpp"
#include "lib/detector/network.hpp"

namespace knell::detector {
namespace {

constexpr std::array<double, 3> kFrequencies = {16, 32, 64};
constexpr std::array<double, 3> kDensities = {9, 1, 5};
const NoiseTable kTable = {kFrequencies, kDensities};

TEST(Noise, InterpolatesLinearlyUpToTheTablesEnds) {
  std::vector<double> psd(7);
  ASSERT_TRUE(interpolate_psd(kTable, {32, 256, 2, 9}, absl::MakeSpan(psd)).ok());
  EXPECT_EQ(psd, (std::vector<double>{9, 5, 1, 2, 3, 4, 5}));
  for (const Band band : {Band{32, 256, 1, 8}, Band{32, 256, 3, 10}}) {
    EXPECT_EQ(interpolate_psd(kTable, band, absl::MakeSpan(psd)).error(), Error::kOutOfRange);
  }
}

// Each bin of noise adds a chi-squared of two degrees of freedom to (n|n).
TEST(Noise, HasTheTablesPowerAndNoneOutsideIt) {
  const Band wide = {1 << 16, 256, 1, 1 << 15};
  std::vector<Complex> noise(wide.bin_count());
  Random random({1}, Purpose::kTest);
  ASSERT_TRUE(add_noise(kTable, wide, random, absl::MakeSpan(noise)).ok());
  EXPECT_EQ(noise.front(), Complex());
  EXPECT_EQ(noise.back(), Complex());
  for (const size_t first : {4096, 8192, 12288}) {
    const Band part = {wide.sample_count, 256, first, first + 4096};
    std::vector<double> psd(part.bin_count());
    ASSERT_TRUE(interpolate_psd(kTable, part, absl::MakeSpan(psd)).ok());
    const auto n = absl::MakeConstSpan(noise).subspan(first - 1, part.bin_count());
    EXPECT_NEAR(inner_product(part, n, n, psd), 8192, 4 * 128);
  }
}

TEST(NoiseCurves, MatchBilbyAtBothEndsOfTheUsualBand) {
  struct Expected {
    std::string_view name;
    double at_504_hz, at_4984_hz;
  };
  // PowerSpectralDensity.power_spectral_density_interpolated of bilby 2.8.3.
  const std::vector<Expected> curves = {
      {"aLIGO", 1.6187430954e-47, 4.6858036710e-46},
      {"aLIGO_O4_high", 1.0791832629e-47, 6.4322251394e-46},
      {"A+", 3.0891777393e-48, 1.5238666733e-46},
      {"AdV", 5.3191578668e-47, 3.6774441828e-44},
      {"KAGRA", 1.5047685438e-46, 2.4789834498e-44},
      {"ET-D", 1.3315084468e-49, 7.1799631556e-48},
      {"CE", 5.0485776086e-50, 3.4571819551e-48},
      {"NEMO", 1.7643321081e-48, 2.0659195340e-47},
  };
  ASSERT_EQ(curves.size(), data::noise_curves().size());
  const Band band = *make_band(0.125, 16384, 500, 4990);
  std::vector<double> psd(band.bin_count());
  for (const Expected& expected : curves) {
    const data::NoiseCurve& curve = *data::find_noise_curve(expected.name);
    EXPECT_TRUE(std::ranges::is_sorted(curve.frequency_hz));
    ASSERT_TRUE(
        interpolate_psd({curve.frequency_hz, curve.psd_per_hz}, band, absl::MakeSpan(psd)).ok());
    EXPECT_NEAR(psd.front() / expected.at_504_hz, 1, 1e-8) << curve.name;
    EXPECT_NEAR(psd.back() / expected.at_4984_hz, 1, 1e-8) << curve.name;
  }
  EXPECT_EQ(data::find_noise_curve("LISA"), nullptr);
}

}  // namespace
}  // namespace knell::detector
