#pragma once

// From a TDI time series to the arrays of an Observation.

#include <array>
#include <optional>

#include "lib/detector/band.hpp"
#include "lib/mbhb/window.hpp"

namespace knell::mbhb {

struct TdiSeries {
  double start_s = 0;
  double step_s = 0;
  /// X, Y and Z, or A and E with the third left empty. All of one length.
  std::array<Span<const double>, 3> channels;
};

struct SegmentRequest {
  double start_s = 0;     ///< Moved to the nearest sample.
  double duration_s = 0;  ///< Cut down to an even number of samples.
  /// Unset: 0.1 mHz, or the eighth bin if that is higher.
  std::optional<double> minimum_hz = std::nullopt;
  /// Unset: 0.8 of the Nyquist frequency, below where anti-alias filters roll off.
  std::optional<double> maximum_hz = std::nullopt;
};

/// Its Observation has this `window`, the window's `duration_s`, the band's `first_bin`, and the
/// window's `start_s` as the observatory's time origin.
struct Segment {
  size_t first_sample = 0;
  Window window;
  detector::Band band;
};

/// kOutOfRange if the series does not hold the segment, for a band that passes the Nyquist
/// frequency, and above detector::kMaxSegmentSamples or Observation::kMaxBinCount.
/// kInvalidArgument for a step or duration that is not positive, or a band with no bins.
/// kSizeMismatch for channels of different lengths.
Result<Segment> plan_segment(const TdiSeries& series, const SegmentRequest& request);

size_t segment_scratch_size(const Segment& segment);

/// Removes the segment's offset and drift, applies its window, and writes A and E over its band.
/// The PSD needs no rescaling. kInvalidArgument for a sample that is not finite.
Status transform_segment(const TdiSeries& series, const Segment& segment, Fourier& fourier,
                         Arena scratch, Span<Complex> a_per_hz, Span<Complex> e_per_hz);

}  // namespace knell::mbhb
