#pragma once

// Where equal-weight draws lie on the sky. They may hold repeats.

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/mbhb/frames.hpp"

namespace knell::mbhb {

using SkyModeWeights = std::array<double, kSkyModeCount>;

/// Writes for each draw the index of the `sky_image` of `reference` that is nearest on the sky, and
/// returns the share of the draws that each has. All points are in the detector's frame.
/// kSizeMismatch unless there are draws, of kParameterCount columns, and a mode for each.
Result<SkyModeWeights> sky_modes(Rows<const double> draws, const Point& reference,
                                 Span<std::uint8_t> modes);

size_t sky_area_scratch_size(size_t draw_count);

struct SkyMap {
  enum Column : size_t {
    kLatitudeRad,
    kLongitudeRad,
    kProbability,  ///< Of the smallest credible region that holds the position.
    kAreaDeg2,     ///< Of that region.
    kColumnCount,
  };

  double area_deg2 = 0;  ///< Of the smallest region that holds 90% of the probability.
  Rows<double> places;   ///< The draws' positions, densest first.
};

/// From draws in the barycentre's frame. The places are thinned evenly to fit in `room`, which may
/// have no rows. With fewer than 8 different positions, there is no area and no place.
Result<SkyMap> sky_map(Rows<const double> draws, Arena scratch, Rows<double> room);

}  // namespace knell::mbhb
