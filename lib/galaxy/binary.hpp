#pragma once

// A Galactic binary, in the LISA Data Challenge's conventions. At the barycentre, with
// Phi = 2 pi f t + pi (df/dt) t^2 - phi_0, it has
//
//   h_+ = -A (1 + cos^2 iota) cos Phi,    h_x = -2 A cos iota sin Phi
//
// on the axes of detector::SkyBasis, turned by psi.

#include <array>
#include <string_view>

#include "lib/math/elementary.hpp"
#include "lib/math/range.hpp"

namespace knell::galaxy {

enum Column : size_t {
  kAmplitude,
  kFrequency,  ///< In Hz, at t = 0.
  kFrequencyDerivative,
  kLatitude,
  kLongitude,
  kInclination,
  kPolarisation,
  kInitialPhase,
  kColumnCount
};

using Binary = std::array<double, kColumnCount>;

inline constexpr std::array<std::string_view, kColumnCount> kColumnNames = {
    "Amplitude",         "Frequency",   "FrequencyDerivative", "EclipticLatitude",
    "EclipticLongitude", "Inclination", "Polarization",        "InitialPhase"};

inline constexpr Range kAnyAngle = {-4 * math::kPi, 4 * math::kPi};

/// Wide enough for any real source, but not for logarithms, degrees or colatitudes.
inline constexpr std::array<Range, kColumnCount> kDomain = {{{0, 1e-12},
                                                             {1e-7, 1},
                                                             {-1e-9, 1e-9},
                                                             {-1.571, 1.571},
                                                             kAnyAngle,
                                                             kAnyAngle,
                                                             kAnyAngle,
                                                             kAnyAngle}};

constexpr double frequency_at(const Binary& binary, double time_s) {
  return binary[kFrequency] + binary[kFrequencyDerivative] * time_s;
}

}  // namespace knell::galaxy
