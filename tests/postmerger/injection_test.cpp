#include "lib/postmerger/injection.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/detector/band.hpp"
#include "lib/math/statistics.hpp"
#include "lib/postmerger/waveform.hpp"
#include "tests/support/workspace.hpp"

namespace knell::postmerger {
namespace {

constexpr size_t kSamples = 2048;
constexpr double kRateHz = 16384;
constexpr double kPsd = 1e-46;
constexpr std::array<double, 2> kFrequencies = {0, kRateHz / 2};
constexpr std::array<double, 2> kWhite = {kPsd, kPsd};

class Inject : public ::testing::Test {
 protected:
  Result<Injected> run() {
    KNELL_TRY(waveform({-21, -2.2, 2600, -1, 0.4}, kRateHz, absl::MakeSpan(signal)));
    testing::Workspace workspace(injection_scratch_size(injection));
    return inject(injection, absl::MakeSpan(signal), fourier, workspace.arena(), strain);
  }

  std::vector<Instrument> instruments = {{{kFrequencies, kWhite}, {0.6, -0.7, 1000 / kRateHz}},
                                         {{kFrequencies, kWhite}, {0.2, 0.3, 0.07}}};
  Injection injection = {*detector::make_band(0.125, kRateHz, 0, kRateHz / 2), instruments};
  KissFourier fourier;
  std::vector<Complex> signal = std::vector<Complex>(kSamples / 2);
  std::vector<double> storage = std::vector<double>(2 * kSamples);
  Rows<double> strain{storage.data(), 2, kSamples};
};

TEST_F(Inject, PlacesTheScaledSignalAtItsArrival) {
  injection.scale = 0.25;
  ASSERT_EQ(run()->scale, 0.25);
  EXPECT_NEAR(std::abs(signal[0]), 0.25e-21, 1e-33);
  for (size_t n = 0; n < kSamples; ++n) {
    const Complex h = n >= 1000 && n < 2024 ? signal[n - 1000] : 0;
    // The zero and Nyquist frequencies are left out.
    ASSERT_NEAR(strain[0][n], 0.6 * h.real() - 0.7 * h.imag(), 3e-25);
  }
}

// In white noise, SNR^2 = (2 / S) times the integral of h^2.
TEST_F(Inject, ReachesTheSnrAskedFor) {
  injection.network_snr = 17;
  EXPECT_NEAR(run()->network_snr, 17, 1e-12);
  double energy = 0;
  for (const double h : storage) energy += h * h / kRateHz;
  EXPECT_NEAR(2 * energy / kPsd, 17 * 17, 1e-9);
}

TEST_F(Inject, NoiseDependsOnTheSeedAndTheDetector) {
  injection.scale = 0;
  injection.noise_seed = 5;
  ASSERT_TRUE(run().ok());
  const std::vector<double> first = storage;
  EXPECT_NEAR(math::variance(first) / (kPsd * kRateHz / 2), 1, 0.08);
  EXPECT_NEAR(math::correlation(strain[0], strain[1]), 0, 0.08);
  ASSERT_TRUE(run().ok());
  EXPECT_EQ(storage, first);
  injection.noise_seed = 6;
  ASSERT_TRUE(run().ok());
  EXPECT_NEAR(math::correlation(storage, first), 0, 0.06);
}

TEST_F(Inject, RefusesAnSnrThatCannotBeReached) {
  injection.network_snr = -1;
  EXPECT_EQ(run().error(), Error::kInvalidArgument);
  injection.network_snr = 8;
  for (Instrument& instrument : instruments) instrument.response = {};
  EXPECT_EQ(run().error(), Error::kInvalidArgument);
}

}  // namespace
}  // namespace knell::postmerger
