#pragma once

#include <cmath>

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/fourier.hpp"

namespace knell::detector {

inline constexpr size_t kMaxSegmentSamples = size_t{1} << 24;

/// In samples or bins: what a decimal input such as 0.1 s may miss a whole number by.
inline constexpr double kRoundingSlack = 1e-7;

/// The numbers of the first and the last bin of a band, which need not fit in an integer.
inline double first_bin_from(double minimum_hz, double duration_s) {
  return std::ceil(minimum_hz * duration_s - kRoundingSlack);
}
inline double last_bin_up_to(double maximum_hz, double duration_s) {
  return std::floor(maximum_hz * duration_s + kRoundingSlack);
}

/// kInvalidArgument unless duration times rate is a positive even whole number, and kOutOfRange
/// above kMaxSegmentSamples.
Result<size_t> segment_sample_count(double duration_s, double sample_rate_hz);

/// The bins with minimum_hz <= f <= maximum_hz, as bilby masks them, less 0 and the Nyquist
/// frequency. Beyond the errors of `segment_sample_count`: kOutOfRange if maximum_hz is above the
/// Nyquist frequency, and kInvalidArgument if minimum_hz is negative or no bin is left.
Result<Band> make_band(double duration_s, double sample_rate_hz, double minimum_hz,
                       double maximum_hz);

/// The same segment, with every bin between 0 and the Nyquist frequency.
inline Band full_band(const Band& band) {
  return {band.sample_count, band.sample_rate_hz, 1, band.sample_count / 2};
}

bool all_finite(Span<const Complex> spectrum);

/// The two arrays of a segment's transform.
struct TransformBuffers {
  TransformBuffers(const Band& band, Arena& arena)
      : samples(arena.take<Complex>(band.sample_count)),
        bins(arena.take<Complex>(band.sample_count)) {}

  /// Writes time step times the DFT of `samples`, over the band.
  void to_spectrum(const Band& band, Fourier& fourier, Span<Complex> spectrum_per_hz) const;

  /// Writes the real series that has this spectrum over the band, and nothing outside it.
  void to_series(const Band& band, Span<const Complex> spectrum_per_hz, Fourier& fourier,
                 Span<double> series) const;

  Span<Complex> samples;
  Span<Complex> bins;
};

}  // namespace knell::detector
