#include "lib/postmerger/relations.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace knell::postmerger {
namespace {

// From bilby.gw.conversion.
TEST(Relations, BinaryFromComponents) {
  for (const Result<Binary>& binary :
       {binary_of({1.2, 1639}, {1.6, 320}), binary_of({1.6, 320}, {1.2, 1639})}) {
    EXPECT_NEAR(binary->chirp_mass_msun, 1.2037855641844286, 1e-13);
    EXPECT_NEAR(binary->lambda_tilde, 735.7746726409789, 1e-10);
  }
  EXPECT_NEAR(equal_mass_msun(chirp_mass_msun(1.35, 1.35)), 1.35, 1e-13);
  EXPECT_FALSE(binary_of({-1.2, 400}, {1.6, 320}).ok());
  EXPECT_FALSE(binary_of({1.2, NAN}, {1.6, 320}).ok());
  EXPECT_FALSE(binary_of({1.2, 0}, {1.6, 0}).ok());
}

// Eq. 4, 7 and 6, worked out for figures that come out exactly.
TEST(Relations, PredictedFrequencies) {
  const Frequencies predicted = predicted_frequencies({1.25, 400});
  EXPECT_NEAR(predicted.peak_hz, 3073.6, 1e-9);
  EXPECT_NEAR(predicted.spiral_hz, 2350.76, 1e-9);
  EXPECT_NEAR(predicted.two_minus_zero_hz, 1988.24, 1e-9);
}

// At 13 km the boundaries are at 1.3761 and 1.1817 solar masses.
TEST(Relations, SpectralTypes) {
  EXPECT_EQ(spectral_type(1.377, 13), SpectralType::kI);
  EXPECT_EQ(spectral_type(1.376, 13), SpectralType::kII);
  EXPECT_EQ(spectral_type(1.182, 13), SpectralType::kII);
  EXPECT_EQ(spectral_type(1.181, 13), SpectralType::kIII);
  // The SFHo and DD2 equations of state have these radii; the fit is good to a few per cent.
  EXPECT_NEAR(radius_from_lambda_km(1.35, 422), 11.91, 0.3);
  EXPECT_NEAR(radius_from_lambda_km(1.2, 1639), 13.17, 0.3);
}

TEST(Relations, Advisories) {
  const auto flags = [](Binary binary) {
    const Advisories found = advisories(binary);
    return std::array{found.chirp_mass_outside_calibration, found.lambda_tilde_outside_calibration,
                      found.prompt_collapse_likely};
  };
  EXPECT_EQ(flags({1.18, 800}), (std::array{false, false, false}));
  EXPECT_EQ(flags({1.0, 3000}), (std::array{true, true, false}));
  EXPECT_EQ(flags({1.7, 300}), (std::array{true, false, true}));
  EXPECT_EQ(flags({1.4, 150}), (std::array{false, true, true}));
}

}  // namespace
}  // namespace knell::postmerger
