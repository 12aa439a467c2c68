#pragma once

// Conditioning for strain that reaches well beyond the segment.
//
// In a short segment a narrow line leaks over hundreds of hertz, where it hides any signal. So the
// strain is divided by its PSD S while it is still long, and only then cut. For a template h inside
// the segment, that series w = d / S gives the long data's own (d|h) = 4 Re sum w h* df, in which a
// line costs a few hertz. It is handed on as a spectrum S' w with the PSD S', where 1 / S' is 1 / S
// at the segment's resolution. The result has no lines, and S' is raised where they were.

#include "lib/detector/conditioning.hpp"
#include "lib/detector/noise.hpp"

namespace knell::detector {

/// The strain that is used on each side of the segment, and the least that will do.
inline constexpr double kMaxMarginS = 1;
double least_margin_s(const Band& band);

/// The samples to use on each side of the segment, up to a gap or the series' end. It is 0 if they
/// are too few, which leaves `condition`.
size_t line_removal_margin(const StrainSeries& series, GpsTime centre, const Band& band);

size_t line_removal_scratch_size(const Band& band, size_t margin);

/// Over the band.
struct CleanSpectrum {
  Span<Complex> strain_per_hz;
  Span<double> psd_per_hz;
};

/// As `condition` with Window::kTukey, for a series with a margin and a table that covers the band.
Result<GpsTime> condition_without_lines(const StrainSeries& series, GpsTime centre,
                                        const Band& band, const Conditioning& conditioning,
                                        const NoiseTable& noise, Fourier& fourier, Arena scratch,
                                        const CleanSpectrum& clean);

}  // namespace knell::detector
