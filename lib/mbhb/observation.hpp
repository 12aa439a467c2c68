#pragma once

#include <optional>

#include "lib/mbhb/signal.hpp"
#include "lib/mbhb/window.hpp"

namespace knell::mbhb {

/// Where a band starts unless it is told.
inline constexpr double kDefaultMinimumHz = 1e-4;

/// The A and E channels on consecutive Fourier bins, (first_bin + i) / duration_s.
struct Observation {
  static constexpr size_t kMaxBinCount = size_t{1} << 21;

  Observatory observatory;
  double duration_s = 0;
  size_t first_bin = 0;  ///< 1 or more.
  Span<const Complex> a_per_hz;
  Span<const Complex> e_per_hz;
  /// One-sided, of either channel. Infinity masks a bin.
  Span<const double> psd_per_hz;
  /// Set if the data are the transform of a windowed time series. Its duration is then
  /// `duration_s`, and the observatory's `earliest_time_s` is not used.
  std::optional<Window> window;

  [[nodiscard]] double frequency_hz(size_t index) const {
    return static_cast<double>(first_bin + index) / duration_s;
  }
};

}  // namespace knell::mbhb
