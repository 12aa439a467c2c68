#pragma once

#include "capi/include/knell.h"
#include "lib/detector/tdi_noise.hpp"
#include "lib/mbhb/signal.hpp"

namespace knell::capi {

/// A knell_observatory that has been checked. Its noise table is a view of the caller's.
struct SpaceDetector {
  /// `domain` is that of the data, which settles the default geometry.
  explicit SpaceDetector(const knell_observatory* stated, int64_t domain = KNELL_DOMAIN_FREQUENCY);

  mbhb::Observatory observatory;
  detector::TdiNoise noise;
};

/// Refuses a time that is NaN, or too large for a double to hold a signal's phase.
void require_time(double time_s, std::string_view name);

void require_mbhb_dimension(int64_t dimension);

/// Points of black-hole binaries, all inside the model's domain.
Rows<const double> mbhb_points(const double* points, int64_t length, std::string_view name);
mbhb::Point mbhb_point(const double* point, int64_t dimension);

inline mbhb::Point to_point(Span<const double> row) {
  mbhb::Point point;
  copy(row, point);
  return point;
}

}  // namespace knell::capi
