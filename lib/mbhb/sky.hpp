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

/// The area in square degrees of the smallest region that holds 90% of the probability, from draws
/// in the barycentre's frame. It is 0 if they have fewer than 8 different positions.
Result<double> sky_area_deg2(Rows<const double> draws, Arena scratch);

}  // namespace knell::mbhb
