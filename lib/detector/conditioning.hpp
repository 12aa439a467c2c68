#pragma once

// From a detector's time series to the spectrum that a likelihood reads.

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/gps_time.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/fourier.hpp"

namespace knell::detector {

struct StrainSeries {
  GpsTime start;
  double sample_rate_hz = 0;
  Span<const double> strain;
};

enum class Window : std::uint8_t {
  /// High-pass below the band, cut, and taper both ends. The PSD needs no rescaling: a signal in
  /// the flat part, and the noise under it, are as they were.
  kTukey,
  /// Cut alone, which is right only for data that are periodic over the segment.
  kNone,
};

struct Conditioning {
  Window window = Window::kTukey;
  /// The length of each taper, at most a quarter of the segment. 0 selects 1/32 of it.
  double roll_off_s = 0;

  [[nodiscard]] double taper_s(double duration_s) const {
    return roll_off_s == 0 ? duration_s / 32 : roll_off_s;
  }
  [[nodiscard]] bool suits(double duration_s) const {
    return taper_s(duration_s) > 0 && taper_s(duration_s) <= duration_s / 4;
  }
};

/// Where the segment starts that is centred on `centre`, to the nearest sample. kOutOfRange if the
/// series does not hold all of it.
Result<size_t> first_sample(const StrainSeries& series, GpsTime centre, size_t sample_count);

/// Applies Tukey's window: half a Hann window at each end.
void taper(Span<Complex> samples, double roll_off_samples);

size_t conditioning_scratch_size(const Band& band);

/// Writes the spectrum, over the band, of the segment that is centred on `centre` to the nearest
/// sample. Returns the time of its first sample, for `response`.
///
/// kOutOfRange if the series does not hold the whole segment; kSizeMismatch if its rate is not the
/// band's; kInvalidArgument for an impossible roll-off or a sample that is not finite.
Result<GpsTime> condition(const StrainSeries& series, GpsTime centre, const Band& band,
                          const Conditioning& conditioning, Fourier& fourier, Arena scratch,
                          Span<Complex> strain_per_hz);

}  // namespace knell::detector
