#pragma once

// A massive black-hole binary with aligned spins, in the frame of the solar system's barycentre.

#include <array>
#include <string_view>

#include "lib/math/range.hpp"

namespace knell::mbhb {

/// The columns of a point.
enum Parameter : size_t {
  kChirpMass,  ///< Redshifted, in solar masses.
  kMassRatio,  ///< m2 / m1, at most 1.
  kChi1,       ///< Of the heavier body.
  kChi2,
  kCoalescenceTime,  ///< When the peak frequency passes the barycentre, in s from a reference time.
  kPhase,            ///< The observer's azimuth in the source's frame at that time.
  kDistance,         ///< Luminosity distance in Mpc.
  kInclination,
  kLatitude,  ///< Ecliptic.
  kLongitude,
  kPolarisation,
  kParameterCount,
};

inline constexpr std::array<std::string_view, kParameterCount> kParameterNames = {
    "chirp_mass",
    "mass_ratio",
    "chi_1",
    "chi_2",
    "coalescence_time",
    "phase",
    "luminosity_distance",
    "theta_jn",
    "ecliptic_latitude",
    "ecliptic_longitude",
    "psi"};

using Point = std::array<double, kParameterCount>;

/// Where the model is defined. IMRPhenomD is calibrated to mass ratios of 1/18, and extrapolates
/// below that.
inline constexpr std::array<Range, kParameterCount> kDomain = {{{1e2, 1e10},
                                                                {0.01, 1},
                                                                {-1, 1},
                                                                {-1, 1},
                                                                {-1e9, 1e9},
                                                                {-1e3, 1e3},
                                                                {1e-6, 1e12},
                                                                {-1e3, 1e3},
                                                                {-1e3, 1e3},
                                                                {-1e3, 1e3},
                                                                {-1e3, 1e3}}};

/// The first parameter that is outside kDomain or NaN, or kParameterCount if there is none.
inline size_t first_outside_domain(Span<const double> point) {
  return first_outside(kDomain, point);
}

/// delta = (m1 - m2) / M from the mass ratio. The map is its own inverse.
constexpr double flip_ratio(double ratio) { return (1 - ratio) / (1 + ratio); }

}  // namespace knell::mbhb
