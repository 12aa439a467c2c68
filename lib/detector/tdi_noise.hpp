#pragma once

// One-sided PSDs of the orthogonal TDI channels, in fractional frequency.

#include <optional>

#include "lib/detector/mission.hpp"
#include "lib/detector/noise.hpp"
#include "lib/math/range.hpp"

namespace knell::detector {

/// The years of observation that a confusion fit covers. Nothing for TianQin, which has no fit.
std::optional<Range> confusion_years(const Mission& mission);

struct TdiNoise {
  Mission mission;
  int tdi_generation = 1;
  /// Adds the Galactic binaries that this many years of data leave unresolved. 0 adds none.
  double confusion_years = 0;
  /// The PSD of A and E in this generation, in place of the instrument's.
  std::optional<NoiseTable> table = std::nullopt;

  /// The functions below need noise that passes. kInvalidArgument for a generation other than 1 or
  /// 2, kOutOfRange for years that `confusion_years` does not cover, kSizeMismatch for a bad table.
  Status validate() const;

  /// Whether the frequency is positive, and inside the table if there is one.
  [[nodiscard]] bool covers(double frequency_hz) const;

  /// Of A or E, at a frequency that is covered.
  [[nodiscard]] double psd_ae(double frequency_hz) const;

  /// Of T, which has the instrument's noise alone.
  [[nodiscard]] double psd_t(double frequency_hz) const;
};

/// The PSD of A or E on the bins (first_bin + i) / duration_s. Beyond the errors of `validate`:
/// kOutOfRange for a bin that is not covered.
Status tdi_psd(const TdiNoise& noise, double duration_s, size_t first_bin, Span<double> psd_per_hz);

/// The TDI factor vanishes at the multiples of this frequency.
inline double null_spacing_hz(const Constellation& constellation, int generation) {
  return 1 / (2 * generation * constellation.arm_s);
}

}  // namespace knell::detector
