#include "lib/detector/constellation.hpp"

#include <cmath>

namespace knell::detector {
namespace {

constexpr double kEarthGmM3PerS2 = 3.986004418e14;

/// TianQin's plane faces the white-dwarf binary RX J0806.3+1527.
constexpr double kTargetLatitudeRad = -4.7 * math::kPi / 180;
constexpr double kTargetLongitudeRad = 120.5 * math::kPi / 180;

using Terms = std::array<Vector3, 5>;

/// L / (4 sqrt 3) (cos(2g - b) - 3 cos b, sin(2g - b) - 3 sin b, -2 sqrt 3 cos(g - b)).
Terms cartwheel(double arm_s, Complex place) {
  const double c = place.real() * arm_s / (4 * std::numbers::sqrt3);
  const double s = place.imag() * arm_s / (4 * std::numbers::sqrt3);
  const double lift = -2 * std::numbers::sqrt3;
  return {{{-3 * c, -3 * s, 0}, {0, 0, lift * c}, {0, 0, lift * s}, {c, -s, 0}, {s, c, 0}}};
}

/// L / sqrt 3 (u cos(g + b) - v sin(g + b)).
Terms circle(double arm_s, Complex place) {
  const SkyBasis plane(kTargetLatitudeRad, kTargetLongitudeRad);
  const Complex radius = place * (arm_s / std::numbers::sqrt3);
  Terms terms{};
  for (size_t i = 0; i < 3; ++i) {
    terms[1][i] = plane.u[i] * radius.real() - plane.v[i] * radius.imag();
    terms[2][i] = -plane.u[i] * radius.imag() - plane.v[i] * radius.real();
  }
  return terms;
}

}  // namespace

Vector3 Constellation::centre(double time_s) const {
  const Complex position = kAstronomicalUnitS * math::phasor(orbit_cycles(time_s));
  return {position.real(), position.imag(), 0};
}

Formation::Formation(const Constellation& constellation) {
  const double radius_m = constellation.arm_s * data::kSpeedOfLightMPerS / std::numbers::sqrt3;
  const double kepler_s = math::kTwoPi * radius_m * std::sqrt(radius_m / kEarthGmM3PerS2);
  period_s = constellation.geocentric ? kepler_s : kYearS;
  start_cycles = constellation.geocentric ? 0 : constellation.orbit_cycles(0);
  for (size_t n = 0; n < terms.size(); ++n) {
    const Complex place =
        math::phasor(static_cast<double>(n) / 3 + constellation.rotation_phase_rad / math::kTwoPi);
    terms[n] = (constellation.geocentric ? circle : cartwheel)(constellation.arm_s, place);
  }
}

SkyBasis::SkyBasis(double latitude_rad, double longitude_rad) {
  const Complex beta = math::phasor(latitude_rad / math::kTwoPi);
  const Complex lambda = math::phasor(longitude_rad / math::kTwoPi);
  k = {-beta.real() * lambda.real(), -beta.real() * lambda.imag(), -beta.imag()};
  u = {lambda.imag(), -lambda.real(), 0};
  v = {-beta.imag() * lambda.real(), -beta.imag() * lambda.imag(), beta.real()};
}

// 1 - D^2 = 2i sin(u) D with u = 2 pi f L, which keeps its digits at low frequency.
Complex tdi_factor(const Constellation& constellation, int generation, double frequency_hz) {
  Complex factor = 1;
  for (int arms = 1; arms <= generation; ++arms) {
    const Complex delay = math::phasor(-arms * frequency_hz * constellation.arm_s);
    factor *= Complex(0, -2 * delay.imag()) * delay;
  }
  return factor;
}

}  // namespace knell::detector
