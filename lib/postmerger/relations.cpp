#include "lib/postmerger/relations.hpp"

#include <cmath>

#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"

namespace knell::postmerger {
namespace {

using math::square;

constexpr double kSolarMassKm = data::kSolarMassM / 1000;

bool is_positive(double x) { return x > 0 && std::isfinite(x); }

/// One star's term of Eq. 5, with its mass as a fraction of the total.
double tidal_term(double fraction, double lambda) {
  return (fraction + 12 * (1 - fraction)) * square(square(fraction)) * lambda;
}

}  // namespace

Status Binary::validate() const {
  if (!is_positive(chirp_mass_msun) || !is_positive(lambda_tilde)) return Error::kInvalidArgument;
  return Ok{};
}

double chirp_mass_msun(double mass_1_msun, double mass_2_msun) {
  return math::pow(mass_1_msun * mass_2_msun, 0.6) / math::pow(mass_1_msun + mass_2_msun, 0.2);
}

double lambda_tilde_of(Star a, Star b) {
  const double total_msun = a.mass_msun + b.mass_msun;
  const double terms = tidal_term(a.mass_msun / total_msun, a.lambda) +
                       tidal_term(b.mass_msun / total_msun, b.lambda);
  return 16 * terms / 13;
}

Result<Binary> binary_of(Star a, Star b) {
  for (const Star& star : {a, b}) {
    if (!is_positive(star.mass_msun) || !(star.lambda >= 0)) return Error::kInvalidArgument;
  }
  const Binary binary = {chirp_mass_msun(a.mass_msun, b.mass_msun), lambda_tilde_of(a, b)};
  KNELL_TRY(binary.validate());
  return binary;
}

double equal_mass_msun(double chirp_mass_msun) { return chirp_mass_msun * math::pow(2, 0.2); }

Frequencies predicted_frequencies(const Binary& binary) {
  // f Mc = a + b Mc + c / sqrt(lambda), with f in kHz.
  const auto relation_hz = [&](double a, double b, double c) {
    const double mass = binary.chirp_mass_msun;
    return 1000 * (a + b * mass + c / std::sqrt(binary.lambda_tilde)) / mass;
  };
  return {.peak_hz = relation_hz(1.392, -0.108, 51.70),
          .spiral_hz = relation_hz(1.2, -0.442, 45.819),
          .two_minus_zero_hz = relation_hz(0.558, -0.406, 48.696)};
}

// The lines of the paper's Fig. 4, with the figures of its authors' public code.
SpectralType spectral_type(double mean_mass_msun, double radius_km) {
  if (mean_mass_msun > 0.204146 * radius_km - 1.277757) return SpectralType::kI;
  if (mean_mass_msun < 0.120749 * radius_km - 0.388013) return SpectralType::kIII;
  return SpectralType::kII;
}

double radius_from_lambda_km(double mass_msun, double lambda) {
  const double log_lambda = math::log(lambda);
  const double compactness = 0.360 - 0.0355 * log_lambda + 0.000705 * square(log_lambda);
  return kSolarMassKm * mass_msun / compactness;
}

Advisories advisories(const Binary& binary) {
  const auto outside = [&](double Binary::*quantity) {
    return binary.*quantity < kCalibrationMinimum.*quantity ||
           binary.*quantity > kCalibrationMaximum.*quantity;
  };
  return {.chirp_mass_outside_calibration = outside(&Binary::chirp_mass_msun),
          .lambda_tilde_outside_calibration = outside(&Binary::lambda_tilde),
          .prompt_collapse_likely = binary.lambda_tilde < kPromptCollapseLambdaTilde};
}

}  // namespace knell::postmerger
