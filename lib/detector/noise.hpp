#pragma once

#include "lib/base/result.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/random.hpp"

namespace knell::detector {

/// A one-sided power spectral density, positive, at two or more increasing frequencies.
struct NoiseTable {
  Span<const double> frequency_hz;
  Span<const double> psd_per_hz;

  [[nodiscard]] double minimum_hz() const { return frequency_hz.front(); }
  [[nodiscard]] double maximum_hz() const { return frequency_hz.back(); }
  [[nodiscard]] bool has_rows() const {
    return frequency_hz.size() >= 2 && psd_per_hz.size() == frequency_hz.size();
  }
  /// The lower of the two rows to interpolate between.
  [[nodiscard]] size_t row_below(double at_hz) const;
  /// Between two frequencies, so that no narrow line is missed. The end values go on outside.
  [[nodiscard]] double mean_psd_per_hz(double low_hz, double high_hz) const;
};

/// Interpolates linearly in PSD, as bilby does. kOutOfRange if the band's first or last bin is
/// outside minimum_hz() ... maximum_hz().
Status interpolate_psd(const NoiseTable& table, const Band& band, Span<double> psd_per_hz);

/// One Fourier bin of Gaussian noise. It draws even for a PSD of 0, so that one seed gives the same
/// white noise under any PSD.
Complex draw_noise_bin(double psd_per_hz, double duration_s, Random& random);

/// Adds stationary Gaussian noise to a spectrum over the band. Bins outside the table get none.
Status add_noise(const NoiseTable& table, const Band& band, Random& random,
                 Span<Complex> spectrum_per_hz);

}  // namespace knell::detector
