#pragma once

#include "lib/base/span.hpp"

namespace knell::detector {

/// A segment's sampling, and the Fourier bins that are analysed: first_bin <= k < end_bin, all
/// above 0 and below the Nyquist frequency. Arrays "over the band" have one element for each.
struct Band {
  size_t sample_count = 0;
  double sample_rate_hz = 0;
  size_t first_bin = 0;
  size_t end_bin = 0;

  [[nodiscard]] size_t bin_count() const { return end_bin - first_bin; }
  [[nodiscard]] double duration_s() const {
    return static_cast<double>(sample_count) / sample_rate_hz;
  }
  /// Of element `index` of an array over the band.
  [[nodiscard]] double frequency_hz(size_t index) const {
    return static_cast<double>(first_bin + index) / duration_s();
  }
};

/// How a detector sees a source: h(f) = (f_plus h+(f) + f_cross hx(f)) exp(-2 pi i f arrival_s).
struct Response {
  double f_plus = 0;
  double f_cross = 0;
  double arrival_s = 0;  ///< When the waveform's t = 0 reaches it, from its segment's first sample.
};

/// One detector's conditioned data, as a likelihood needs it.
struct Observation {
  Span<const Complex> strain_per_hz;  ///< Time step times DFT, over the band.
  Span<const double> psd_per_hz;      ///< One-sided, over the band.
  Response response;
};

}  // namespace knell::detector
