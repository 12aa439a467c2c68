#pragma once

// Distance, inclination, phase and psi enter the signal linearly, through the amplitudes of the two
// circular polarisations:
//
//   h = z+ e+ + z- e-,    z+- = (1 +- cos iota)^2 / (4 d) exp(-2 i phase +- 2 i psi),   d in Mpc.

#include <array>

#include "lib/math/elementary.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::mbhb {

/// z+ and z-.
using Amplitudes = std::array<Complex, 2>;

inline Amplitudes amplitudes_of(Span<const double> point) {
  std::array<double, 3> cosines = {point[kInclination] / math::kTwoPi,
                                   (point[kPolarisation] - point[kPhase]) / math::kPi,
                                   -(point[kPolarisation] + point[kPhase]) / math::kPi};
  std::array<double, 3> sines{};
  math::phasor(cosines, absl::MakeSpan(cosines), absl::MakeSpan(sines));
  const double scale = 1 / (4 * point[kDistance]);
  return {scale * math::square(1 + cosines[0]) * Complex(cosines[1], sines[1]),
          scale * math::square(1 - cosines[0]) * Complex(cosines[2], sines[2])};
}

/// The same wave as amplitudes of the linear polarisations, since e+- = e_plus -+ i e_cross.
inline Amplitudes to_linear(const Amplitudes& z) {
  return {z[0] + z[1], Complex(0, 1) * (z[1] - z[0])};
}

/// All that the likelihood needs of the other seven parameters. Each is a weighted sum over bins.
struct Overlaps {
  Amplitudes data;             ///< Of d conj(e+-).
  std::array<double, 2> norm;  ///< Of |e+-|^2.
  Complex cross;               ///< Of e+ conj(e-).
  double offset = 0;           ///< See View::log_likelihood_offset.

  /// (d|h) - (h|h)/2.
  [[nodiscard]] double log_likelihood(const Amplitudes& z) const {
    const double overlap = (std::conj(z[0]) * data[0] + std::conj(z[1]) * data[1]).real();
    const double own = std::norm(z[0]) * norm[0] + std::norm(z[1]) * norm[1];
    return overlap - own / 2 - (z[0] * std::conj(z[1]) * cross).real() + offset;
  }
};

}  // namespace knell::mbhb
