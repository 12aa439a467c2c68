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
};

/// Interpolates linearly in PSD, as bilby does. kOutOfRange if the band's first or last bin is
/// outside minimum_hz() ... maximum_hz().
Status interpolate_psd(const NoiseTable& table, const Band& band, Span<double> psd_per_hz);

/// Adds stationary Gaussian noise to a spectrum over the band. Bins outside the table get none.
Status add_noise(const NoiseTable& table, const Band& band, Random& random,
                 Span<Complex> spectrum_per_hz);

}  // namespace knell::detector
