#pragma once

#include <algorithm>

#include "lib/math/elementary.hpp"

namespace knell::mbhb {

/// The taper on a slice of a time series: a box, smoothed by a Gaussian. Its transform falls like
/// a Gaussian too, so nothing leaks far, and the template can be given exactly the same window.
struct Window {
  double start_s = 0;
  double duration_s = 0;

  [[nodiscard]] double sigma_s() const { return duration_s / 100; }
  /// The box. At the slice's ends, 5 sigma outside it, the window is 3e-7.
  [[nodiscard]] double rise_s() const { return start_s + 5 * sigma_s(); }
  [[nodiscard]] double fall_s() const { return start_s + duration_s - 5 * sigma_s(); }

  [[nodiscard]] double at(double time_s) const {
    return math::normal_cdf((time_s - rise_s()) / sigma_s()) -
           math::normal_cdf((time_s - fall_s()) / sigma_s());
  }

  /// Beyond this many bins of 1 / duration, its transform is below 1e-9 of its peak.
  static constexpr size_t kReachBins = 88;
};

/// Where a segment starts unless it is told: 0.9 of its duration before the reference time, as in
/// the paper. A short series starts later, or its window would fall on the merger.
inline double default_start_time_s(double reference_time_s, double duration_s, bool is_series) {
  // The paper's prior on the coalescence time, and the wave's way from the barycentre.
  constexpr double kLatestArrivalS = 1500;
  const double lead_s = 0.9 * duration_s;
  if (!is_series) return reference_time_s - lead_s;
  const Window window = {0, duration_s};
  const double flat_until_s = window.fall_s() - 3 * window.sigma_s();
  return reference_time_s - std::clamp(flat_until_s - kLatestArrivalS, duration_s / 2, lead_s);
}

}  // namespace knell::mbhb
