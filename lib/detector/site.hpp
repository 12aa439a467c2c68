#pragma once

#include <string_view>

#include "lib/base/span.hpp"

namespace knell::detector {

struct Arm {
  double azimuth_deg = 0;  ///< From east towards north.
  double tilt_rad = 0;     ///< Above the local horizontal.
};

/// A ground interferometer, placed on the WGS-84 ellipsoid.
struct Site {
  std::string_view name;
  std::string_view default_noise;  ///< The name of a curve in lib/data/noise_curves.hpp.
  double latitude_deg = 0;
  double longitude_deg = 0;  ///< East of Greenwich.
  double elevation_m = 0;
  Arm x_arm;
  Arm y_arm;
};

/// H1, L1, V1, K1, ET1, ET2, ET3, CE and NEMO.
Span<const Site> sites();

/// Null if none has exactly this name.
const Site* find_site(std::string_view name);

}  // namespace knell::detector
