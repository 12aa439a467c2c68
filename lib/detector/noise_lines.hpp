#pragma once

// The lines in a noise estimate: those that a stated curve lacks, and how far a segment leaks them.

#include "lib/detector/noise.hpp"

namespace knell::detector {

/// Even rows from 0 Hz, as `estimate_noise` gives them.
struct EvenPsd {
  double step_hz = 0;
  Span<const double> psd_per_hz;

  [[nodiscard]] double frequency_hz(size_t row) const { return static_cast<double>(row) * step_hz; }
};

/// For each of the estimate's rows, the PSD to take in place of the curve's, or 0 where the curve
/// will do. It will not where the strain has twice its power, in or near the band. Such rows, and
/// their neighbours, lie inside the curve's range. `curve_per_hz` is scratch of the same size.
void find_excess(const EvenPsd& estimate, const NoiseTable& curve, const Band& band,
                 Span<double> curve_per_hz, Span<double> raised_per_hz);

/// The estimate as a segment has it whose lines cannot be taken out: spread by its window, whose
/// tapers last `taper_s`. `shares` is scratch of the same size.
void spread_lines(const EvenPsd& estimate, const Band& band, double taper_s, Span<double> shares,
                  Span<double> spread_per_hz);

}  // namespace knell::detector
