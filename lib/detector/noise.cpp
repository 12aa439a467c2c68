#include "lib/detector/noise.hpp"

#include <cmath>

namespace knell::detector {
namespace {

Status check_sizes(const NoiseTable& table, const Band& band, size_t bin_count) {
  const size_t rows = table.frequency_hz.size();
  if (rows < 2 || table.psd_per_hz.size() != rows || bin_count != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  return Ok{};
}

bool covers(const NoiseTable& table, double frequency_hz) {
  return frequency_hz >= table.minimum_hz() && frequency_hz <= table.maximum_hz();
}

double psd_at(const NoiseTable& table, double frequency_hz) {
  const Span<const double> f = table.frequency_hz;
  const Span<const double> psd = table.psd_per_hz;
  const size_t above = std::upper_bound(f.begin(), f.end() - 1, frequency_hz) - f.begin();
  const size_t below = above - 1;
  const double fraction = (frequency_hz - f[below]) / (f[above] - f[below]);
  return (1 - fraction) * psd[below] + fraction * psd[above];
}

}  // namespace

Status interpolate_psd(const NoiseTable& table, const Band& band, Span<double> psd_per_hz) {
  KNELL_TRY(check_sizes(table, band, psd_per_hz.size()));
  for (size_t i = 0; i < band.bin_count(); ++i) {
    if (!covers(table, band.frequency_hz(i))) return Error::kOutOfRange;
    psd_per_hz[i] = psd_at(table, band.frequency_hz(i));
  }
  return Ok{};
}

Status add_noise(const NoiseTable& table, const Band& band, Random& random,
                 Span<Complex> spectrum_per_hz) {
  KNELL_TRY(check_sizes(table, band, spectrum_per_hz.size()));
  for (size_t i = 0; i < band.bin_count(); ++i) {
    // Drawn for every bin, so that one seed gives the same white noise under any table.
    const Complex white{random.normal(), random.normal()};
    if (!covers(table, band.frequency_hz(i))) continue;
    // <|n(f)|^2> = S T / 2, shared between the real and imaginary parts.
    const double sigma = std::sqrt(psd_at(table, band.frequency_hz(i)) * band.duration_s() / 4);
    spectrum_per_hz[i] += sigma * white;
  }
  return Ok{};
}

}  // namespace knell::detector
