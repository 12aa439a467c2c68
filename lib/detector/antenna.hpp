#pragma once

// Antenna patterns and delays in the long-wavelength limit, with the conventions of LAL and bilby
// (Anderson et al., Phys. Rev. D 63, 042003, appendix B).

#include "lib/detector/gps_time.hpp"
#include "lib/detector/observation.hpp"
#include "lib/detector/site.hpp"

namespace knell::detector {

struct Source {
  double right_ascension_rad = 0;
  double declination_rad = 0;
  double polarisation_rad = 0;
  GpsTime geocent_time;  ///< When the waveform's t = 0 passes the Earth's centre.
};

/// For a segment whose first sample is at `segment_start`. With the source's own time there,
/// `arrival_s` is the delay from the Earth's centre.
Response response(const Site& site, const Source& source, GpsTime segment_start);

}  // namespace knell::detector
