#include "lib/detector/network.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/math/elementary.hpp"
#include "tests/support/workspace.hpp"

namespace knell::detector {
namespace {

class Network : public ::testing::Test {
 protected:
  static std::vector<Complex> tone(double frequency_hz, double phase) {
    std::vector<Complex> h(256);
    for (int n = 0; n < 256; ++n) {
      h[n] = std::polar(3.0, math::kTwoPi * frequency_hz * n / 512 + phase);
    }
    return h;
  }

  Result<double> match(Span<const Complex> a, Span<const Complex> b) {
    return fitting_factor(band, network, a, b, fourier, workspace.arena());
  }

  Band band = *make_band(0.5, 512, 20, 200);
  std::vector<double> quiet = std::vector(band.bin_count(), 2.0);
  std::vector<double> loud = std::vector(band.bin_count(), 8.0);
  std::vector<Observation> network = {{{}, quiet, {0.6, -0.8, 0.1}}, {{}, loud, {0.3, 0.4, 0.2}}};
  KissFourier fourier;
  testing::Workspace workspace{network_scratch_size(band)};
};

// A sinusoid of amplitude a has SNR^2 = a^2 T / S.
TEST_F(Network, SnrOfATone) {
  const double expected = std::sqrt(9 * 0.5 * (1.0 / 2 + 0.25 / 8));
  EXPECT_NEAR(*network_snr(band, network, tone(100, 1), fourier, workspace.arena()), expected,
              1e-12);
  EXPECT_NEAR(*network_snr(band, network, tone(220, 1), fourier, workspace.arena()), 0, 1e-12);
}

TEST_F(Network, FittingFactorOfTonesIsTheCosineOfTheirPhaseDifference) {
  EXPECT_NEAR(*match(tone(100, 0.3), tone(100, 1)), std::cos(0.7), 1e-12);
  EXPECT_NEAR(*match(tone(100, 0), tone(102, 0)), 0, 1e-12);
}

TEST_F(Network, ProjectionWeighsAndDelays) {
  const TransformBuffers buffers(band, workspace.arena());
  std::vector<Complex> spectrum(band.bin_count());
  ASSERT_TRUE(
      project(band, {0.6, -0.8, 0.0123}, tone(100, 0), fourier, buffers, absl::MakeSpan(spectrum))
          .ok());
  std::vector<double> series(band.sample_count);
  buffers.to_series(band, spectrum, fourier, absl::MakeSpan(series));
  for (int n = 0; n < 256; ++n) {
    const double phase = math::kTwoPi * 100 * (n / 512.0 - 0.0123);
    ASSERT_NEAR(series[n], 3 * (0.6 * std::cos(phase) - 0.8 * std::sin(phase)), 1e-12);
  }
}

TEST_F(Network, RefusesBadArguments) {
  EXPECT_EQ(match(tone(100, 0), {}).error(), Error::kInvalidArgument);
  EXPECT_EQ(match(tone(100, 0), std::vector<Complex>(257)).error(), Error::kSizeMismatch);
  EXPECT_EQ(network_snr(band, network, {}, fourier, {}).error(), Error::kWorkspaceTooSmall);
}

}  // namespace
}  // namespace knell::detector
