#pragma once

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

}  // namespace knell::mbhb
