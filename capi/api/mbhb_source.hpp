#pragma once

#include "capi/api/observatory.hpp"
#include "capi/memory.hpp"
#include "lib/mbhb/sky.hpp"

namespace knell::capi {

/// Draws in the detector's frame, each with its nearest sky image of the draw `reference`.
struct DetectorView {
  DetectorView(const mbhb::Observatory& observatory, Rows<const double> draws, size_t reference);

  Vector<mbhb::Point> points;
  Vector<std::uint8_t> modes;
  mbhb::SkyModeWeights weights = {};
};

}  // namespace knell::capi
