#include "lib/detector/band.hpp"

#include <cmath>

namespace knell::detector {

Result<size_t> segment_sample_count(double duration_s, double sample_rate_hz) {
  if (!(duration_s > 0 && sample_rate_hz > 0)) return Error::kInvalidArgument;
  const double samples = duration_s * sample_rate_hz;
  if (samples > kMaxSegmentSamples) return Error::kOutOfRange;
  const double even = 2 * std::round(samples / 2);
  if (even == 0 || std::abs(samples - even) > kRoundingSlack) return Error::kInvalidArgument;
  return static_cast<size_t>(even);
}

Result<Band> make_band(double duration_s, double sample_rate_hz, double minimum_hz,
                       double maximum_hz) {
  const Result<size_t> sample_count = segment_sample_count(duration_s, sample_rate_hz);
  KNELL_TRY(sample_count);
  if (maximum_hz > sample_rate_hz / 2) return Error::kOutOfRange;
  if (!(minimum_hz >= 0 && minimum_hz <= maximum_hz)) return Error::kInvalidArgument;
  const auto first = static_cast<size_t>(first_bin_from(minimum_hz, duration_s));
  const auto last = static_cast<size_t>(last_bin_up_to(maximum_hz, duration_s));
  const Band band = {*sample_count, sample_rate_hz, std::max<size_t>(first, 1),
                     std::min(last + 1, *sample_count / 2)};
  if (band.first_bin >= band.end_bin) return Error::kInvalidArgument;
  return band;
}

bool all_finite(Span<const Complex> spectrum) {
  return std::ranges::all_of(
      spectrum, [](Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); });
}

void TransformBuffers::to_spectrum(const Band& band, Fourier& fourier,
                                   Span<Complex> spectrum_per_hz) const {
  fourier.forward(samples, bins);
  for (size_t i = 0; i < band.bin_count(); ++i) {
    spectrum_per_hz[i] = bins[band.first_bin + i] / band.sample_rate_hz;
  }
}

void TransformBuffers::to_series(const Band& band, Span<const Complex> spectrum_per_hz,
                                 Fourier& fourier, Span<double> series) const {
  fill(bins, Complex());
  copy(spectrum_per_hz, bins.subspan(band.first_bin));
  fourier.backward(bins, samples);
  // The negative frequencies would add the complex conjugate.
  for (size_t n = 0; n < series.size(); ++n) series[n] = 2 * samples[n].real() / band.duration_s();
}

}  // namespace knell::detector
