#pragma once

// What the inspiral says about the remnant's spectrum (Vretinaris et al., arXiv:2501.11518, II.3).

#include <array>
#include <cstdint>
#include <string_view>

#include "lib/base/result.hpp"

namespace knell::postmerger {

/// What the inspiral measures. Both are positive and finite, or `validate` fails.
struct Binary {
  double chirp_mass_msun = 0;
  double lambda_tilde = 0;

  Status validate() const;
};

struct Star {
  double mass_msun = 0;
  double lambda = 0;  ///< The dimensionless tidal deformability.
};

/// For positive masses.
double chirp_mass_msun(double mass_1_msun, double mass_2_msun);

/// Eq. 5, with the masses in any unit.
double lambda_tilde_of(Star a, Star b);

/// kInvalidArgument unless the masses are positive and the deformabilities not negative.
Result<Binary> binary_of(Star a, Star b);

/// The mass of each star, if they are equal.
double equal_mass_msun(double chirp_mass_msun);

struct Frequencies {
  double peak_hz = 0;
  double spiral_hz = 0;
  double two_minus_zero_hz = 0;
};

/// Eq. 4, 7 and 6.
Frequencies predicted_frequencies(const Binary& binary);

/// Their largest residuals, as the paper states them.
inline constexpr Frequencies kLargestResiduals = {302, 461, 362};

/// Which secondary peak dominates: 2m0 (I), both (II) or spiral (III). Ib is I near collapse.
enum class SpectralType : std::uint8_t { kI, kIb, kII, kIII };

/// Indexed by SpectralType.
inline constexpr std::array<std::string_view, 4> kSpectralTypeNames = {"I", "Ib", "II", "III"};

/// From the stars' mean mass and the radius at that mass. Never Ib, which only a caller can state.
SpectralType spectral_type(double mean_mass_msun, double radius_km);

/// For when no radius is known: the compactness fit of Yagi and Yunes.
double radius_from_lambda_km(double mass_msun, double lambda);

/// Where the relations are calibrated, and below which equal masses tend to collapse promptly.
inline constexpr Binary kCalibrationMinimum = {1.04, 175};
inline constexpr Binary kCalibrationMaximum = {1.655, 2980};
inline constexpr double kPromptCollapseLambdaTilde = 320;

/// Reasons for care. The predictions are usable all the same.
struct Advisories {
  bool chirp_mass_outside_calibration = false;
  bool lambda_tilde_outside_calibration = false;
  bool prompt_collapse_likely = false;
};

Advisories advisories(const Binary& binary);

}  // namespace knell::postmerger
