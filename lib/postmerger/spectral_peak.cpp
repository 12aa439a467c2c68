#include "lib/postmerger/spectral_peak.hpp"

#include <algorithm>

#include "lib/math/elementary.hpp"

namespace knell::postmerger {
namespace {

/// So padded, even the narrowest peak is a parabola over three bins.
constexpr size_t kPadding = 16;

}  // namespace

size_t spectral_peak_scratch_size(size_t sample_count) { return 2 * kPadding * sample_count; }

double spectral_peak_hz(Span<const Complex> waveform, double sample_rate_hz, double minimum_hz,
                        double maximum_hz, Fourier& fourier, Span<Complex> scratch) {
  const size_t size = kPadding * waveform.size();
  const Span<Complex> padded = scratch.first(size);
  const Span<Complex> spectrum = scratch.subspan(size, size);
  std::fill(std::copy(waveform.begin(), waveform.end(), padded.begin()), padded.end(), Complex());
  fourier.forward(padded, spectrum);
  const auto power = [&](size_t bin) { return std::norm(spectrum[bin % size]); };

  const double step_hz = sample_rate_hz / static_cast<double>(size);
  auto best = static_cast<size_t>(std::ceil(minimum_hz / step_hz));
  for (size_t bin = best; static_cast<double>(bin) * step_hz <= maximum_hz; ++bin) {
    if (power(bin) > power(best)) best = bin;
  }
  const double below = power(best + size - 1);
  const double above = power(best + 1);
  const double curvature = 2 * power(best) - below - above;
  const double shift = curvature > 0 ? (above - below) / (2 * curvature) : 0;
  return std::clamp((static_cast<double>(best) + shift) * step_hz, minimum_hz, maximum_hz);
}

}  // namespace knell::postmerger
