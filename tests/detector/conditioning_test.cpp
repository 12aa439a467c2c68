#include "lib/detector/conditioning.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/detector/network.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/random.hpp"
#include "tests/support/workspace.hpp"

namespace knell::detector {
namespace {

constexpr double kRateHz = 16384;
constexpr GpsTime kCentre = {1187008882, 0.4};
/// Of white noise with an ASD of 5e-24.
constexpr double kPsd = 2.5e-47;

class Conditioned : public ::testing::Test {
 protected:
  /// `strain(t)` at t from the centre, with these many samples before and after it.
  template <class Strain>
  StrainSeries sample(int before, int after, Strain strain) {
    samples.clear();
    for (int n = -before; n < after; ++n) samples.push_back(strain(n / kRateHz));
    return {kCentre + -before / kRateHz, kRateHz, samples};
  }

  Result<GpsTime> run(const StrainSeries& series, Conditioning conditioning,
                      GpsTime centre = kCentre) {
    return condition(series, centre, band, conditioning, fourier, workspace.arena(),
                     absl::MakeSpan(spectrum));
  }

  std::vector<Complex> spectrum_of(const StrainSeries& series, Conditioning conditioning) {
    EXPECT_TRUE(run(series, conditioning).ok());
    return spectrum;
  }

  double snr(const std::vector<Complex>& h) const {
    return std::sqrt(inner_product(band, h, h, std::vector(h.size(), kPsd)));
  }

  Band band = *make_band(0.125, kRateHz, 500, 4990);
  KissFourier fourier;
  testing::Workspace workspace{conditioning_scratch_size(band)};
  std::vector<double> samples;
  std::vector<Complex> spectrum = std::vector<Complex>(band.bin_count());
};

TEST_F(Conditioned, WithoutAWindowIsTheScaledTransform) {
  const auto tone = [](double t) { return std::sin(math::kTwoPi * 1000 * t); };
  const std::vector<Complex> h = spectrum_of(sample(1024, 1024, tone), {Window::kNone});
  for (size_t i = 0; i < h.size(); ++i) {
    // The segment starts 62.5 cycles before t = 0.
    const Complex expected = band.frequency_hz(i) == 1000 ? Complex(0, 0.0625) : 0;
    ASSERT_LT(std::abs(h[i] - expected), 1e-13);
  }
}

TEST_F(Conditioned, ASignalInTheFlatPartIsUntouchedWhateverTheRollOff) {
  for (const double frequency_hz : {520.0, 2600.0}) {
    const auto ring = [&](double t) {
      return t < 0 ? 0 : 3e-21 * std::exp(-t / 0.002) * std::cos(math::kTwoPi * frequency_hz * t);
    };
    const std::vector<Complex> exact = spectrum_of(sample(1024, 1024, ring), {Window::kNone});
    ASSERT_GT(snr(exact), 10);
    for (const double roll_off_s : {0.0, 0.001, 0.03}) {
      std::vector<Complex> error =
          spectrum_of(sample(5000, 1100, ring), {Window::kTukey, roll_off_s});
      for (size_t i = 0; i < error.size(); ++i) error[i] -= exact[i];
      EXPECT_LT(snr(error), 1e-6 * snr(exact));
    }
  }
}

TEST_F(Conditioned, LoudSlowNoiseStaysOutOfTheBand) {
  const auto rumble = [](double t) {
    return 1e-18 * (1 + std::sin(math::kTwoPi * 10.3 * t + 1)) +
           1e-20 * std::sin(math::kTwoPi * 60 * t);
  };
  EXPECT_GT(snr(spectrum_of(sample(1024, 1024, rumble), {Window::kNone})), 100);
  EXPECT_LT(snr(spectrum_of(sample(8000, 8000, rumble), {})), 1e-6);
  EXPECT_LT(snr(spectrum_of(sample(1024, 1024, rumble), {})), 0.02);  // With nothing around it.
}

// Two tapers of 1/32 each keep 3/8 of their power, so <(n|n)> = 2 bins (1 - 5/128).
TEST_F(Conditioned, NoiseIsNotRescaled) {
  Random random({2}, Purpose::kTest);
  const auto white = [&](double) { return std::sqrt(kPsd * kRateHz / 2) * random.normal(); };
  double total = 0;
  for (int i = 0; i < 100; ++i)
    total += math::square(snr(spectrum_of(sample(1024, 1024, white), {})));
  EXPECT_NEAR(total / 100 / (2.0 * static_cast<double>(band.bin_count())), 1 - 5.0 / 128, 0.015);
}

TEST_F(Conditioned, TheSegmentStartsOnTheNearestSample) {
  const StrainSeries series = sample(1024, 1025, [](double) { return 0.0; });
  EXPECT_NEAR((*run(series, {}, kCentre + 0.4 / kRateHz) - series.start) * kRateHz, 0, 1e-9);
  EXPECT_NEAR((*run(series, {}, kCentre + 0.6 / kRateHz) - series.start) * kRateHz, 1, 1e-9);
  EXPECT_EQ(run(series, {}, kCentre + 1.6 / kRateHz).error(), Error::kOutOfRange);
  EXPECT_EQ(run(series, {}, kCentre + -0.6 / kRateHz).error(), Error::kOutOfRange);
}

TEST_F(Conditioned, RefusesBadArguments) {
  const StrainSeries series = sample(2000, 2000, [](double) { return 0.0; });
  EXPECT_EQ(run(series, {Window::kTukey, 0.04}).error(), Error::kInvalidArgument);
  EXPECT_EQ(run({series.start, 8192, samples}, {}).error(), Error::kSizeMismatch);
  samples[900] = NAN;
  EXPECT_EQ(run(series, {}).error(), Error::kInvalidArgument);
}

}  // namespace
}  // namespace knell::detector
