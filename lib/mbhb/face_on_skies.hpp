#pragma once

// Half of all sources are within 60 degrees of face-on, where one circular polarisation has under a
// ninth of the other's amplitude. Given the ratio of the channels, a source can be face-on at just
// four places on one side of the detector, and the posterior on the sky has a cusp at each, of
// density |offset|^(-3/2). A network would blur them, and so misjudge distance and inclination.

#include <array>

#include "lib/base/span.hpp"

namespace knell::mbhb {

/// Those four places, and a map of the sky that spreads their cusps flat. A sky position is
/// zeta = tan(polar angle / 2) exp(i longitude), in the detector's frame.
struct FaceOnSkies {
  /// Two frequencies, with weights, that stand for the signal's band.
  struct Band {
    std::array<double, 2> arm_phase_rad, weight;  ///< The first is 2 pi f L.
  };

  /// For the measured ratio W- / W+ of the circular channels, and its error.
  static FaceOnSkies find(Complex ratio, double ratio_error, const Band& band);

  /// The map is one to one, and moves nothing that is outside a disc about a cusp.
  [[nodiscard]] Complex flatten(Complex sky) const;
  [[nodiscard]] Complex unflatten(Complex flat) const;

  struct Cusp {
    Complex centre;
    double radius;  ///< Of its disc.
    double core;    ///< The share of that radius over which noise has rounded it.
  };
  std::array<Cusp, 4> cusps;
};

}  // namespace knell::mbhb
