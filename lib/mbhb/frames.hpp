#pragma once

// The detector's frame rides with the constellation: its origin is the centre, and the triangle is
// at rest in its xy-plane. Of a point, the time, the sky position and psi depend on the frame.
// Times count from the observatory's reference time in both. Longitudes come out in [0, 2 pi), and
// psi in [0, pi).

#include "lib/mbhb/signal.hpp"

namespace knell::mbhb {

/// Takes the axes as they are when the merger arrives.
Point to_detector_frame(const Observatory& observatory, const Point& in_barycentre_frame);

Point to_barycentre_frame(const Observatory& observatory, const Point& in_detector_frame);

/// dt_c / dt_D = 1 - k . velocity, for a point in the barycentre's frame that arrives at this time.
/// The detector sees the masses divided by it.
double doppler_factor(const Observatory& observatory, const Point& point, double arrival_s);

inline constexpr size_t kSkyModeCount = 8;

/// One of the points that a small triangle at rest cannot tell apart. `index` is 4 for a reflection
/// in the triangle's plane, plus the number of quarter turns about its normal.
Point sky_image(const Point& in_detector_frame, size_t index);

struct MovedPoint {
  Point point;
  /// |d moved / d original| in time, sin latitude, longitude and psi. It is within 2e-4 of 1.
  double jacobian;
};

/// The source that looks to `to` as this one does to `from`, which has another reference time
/// (Eq. 12 and 13 of arXiv:2407.07125). It would be exact if the constellation stood still.
MovedPoint move_reference_time(const Observatory& from, const Observatory& to, const Point& point);

}  // namespace knell::mbhb
