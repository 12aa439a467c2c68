#pragma once

// A rigid triangle of spacecraft with equal arms. Lengths are in light-seconds, in the ecliptic
// frame of the solar system's barycentre.

#include <array>

#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {

inline constexpr double kAstronomicalUnitS = 149597870700.0 / data::kSpeedOfLightMPerS;
inline constexpr double kYearS = 31558149.763545603;
/// A wave passes from the barycentre through the TDI delays in less than this.
inline constexpr double kLongestTravelS = 600;

using Vector3 = std::array<double, 3>;

constexpr double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

constexpr Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

struct Constellation {
  double arm_s = 0;
  /// TianQin's orbit about the Earth, in place of Taiji's and LISA's cartwheel about the Sun.
  bool geocentric = false;
  double orbit_phase_rad = 0;     ///< kappa: the centre's ecliptic longitude at t = 0.
  double rotation_phase_rad = 0;  ///< lambda_0: how far the triangle is turned in its plane.

  /// The centre is at 1 AU, at this ecliptic longitude in cycles.
  [[nodiscard]] double orbit_cycles(double time_s) const {
    return time_s / kYearS + orbit_phase_rad / math::kTwoPi;
  }
  [[nodiscard]] Vector3 centre(double time_s) const;
};

/// Each spacecraft's offset from the centre, as a Fourier series in an angle that grows evenly:
/// terms[0] + terms[1] cos g + terms[2] sin g + terms[3] cos 2g + terms[4] sin 2g.
struct Formation {
  explicit Formation(const Constellation& constellation);

  /// The angle g in cycles.
  [[nodiscard]] double cycles(double time_s) const { return time_s / period_s + start_cycles; }

  double period_s = 0;
  double start_cycles = 0;
  std::array<std::array<Vector3, 5>, 3> terms{};
};

/// The direction of travel k, and the polarisation basis (u, v) at psi = 0.
struct SkyBasis {
  SkyBasis(double latitude_rad, double longitude_rad);

  Vector3 k{}, u{}, v{};
};

/// The factor that a TDI generation (1 or 2) puts on every channel: 1 - D^2, times 1 - D^4 for the
/// second, where D = exp(-2 pi i f L) delays by an arm.
Complex tdi_factor(const Constellation& constellation, int generation, double frequency_hz);

/// The orthogonal channels, from X, Y and Z.
template <class T>
constexpr T channel_a(T x, T /*y*/, T z) {
  return (z - x) / std::numbers::sqrt2;
}
template <class T>
constexpr T channel_e(T x, T y, T z) {
  return (x - 2.0 * y + z) / (std::numbers::sqrt2 * std::numbers::sqrt3);
}
template <class T>
constexpr T channel_t(T x, T y, T z) {
  return (x + y + z) / std::numbers::sqrt3;
}

/// The rows of that rotation, A, E and T. Its columns give X, Y and Z back.
inline constexpr std::array<Vector3, 3> kOrthogonalChannels = {
    {{channel_a(1., 0., 0.), channel_a(0., 1., 0.), channel_a(0., 0., 1.)},
     {channel_e(1., 0., 0.), channel_e(0., 1., 0.), channel_e(0., 0., 1.)},
     {channel_t(1., 0., 0.), channel_t(0., 1., 0.), channel_t(0., 0., 1.)}}};

}  // namespace knell::detector
