#include "lib/detector/noise.hpp"

#include <cmath>

namespace knell::detector {
namespace {

Status check_sizes(const NoiseTable& table, const Band& band, size_t bin_count) {
  if (!table.has_rows() || bin_count != band.bin_count()) return Error::kSizeMismatch;
  return Ok{};
}

bool covers(const NoiseTable& table, double frequency_hz) {
  return frequency_hz >= table.minimum_hz() && frequency_hz <= table.maximum_hz();
}

double psd_at(const NoiseTable& table, double frequency_hz) {
  const Span<const double> f = table.frequency_hz;
  const Span<const double> psd = table.psd_per_hz;
  const size_t below = table.row_below(frequency_hz);
  const size_t above = below + 1;
  const double fraction = (frequency_hz - f[below]) / (f[above] - f[below]);
  return (1 - fraction) * psd[below] + fraction * psd[above];
}

}  // namespace

size_t NoiseTable::row_below(double at_hz) const {
  const auto second = frequency_hz.begin() + 1;
  return std::upper_bound(second, frequency_hz.end() - 1, at_hz) - second;
}

double NoiseTable::mean_psd_per_hz(double low_hz, double high_hz) const {
  double area = 0;
  double last_hz = low_hz;
  double last_psd = psd_at(*this, std::clamp(low_hz, minimum_hz(), maximum_hz()));
  const auto extend = [&](double to_hz, double psd) {
    area += (to_hz - last_hz) * (last_psd + psd) / 2;
    last_hz = to_hz;
    last_psd = psd;
  };
  for (size_t row = row_below(low_hz); row < frequency_hz.size() && frequency_hz[row] < high_hz;
       ++row) {
    if (frequency_hz[row] > low_hz) extend(frequency_hz[row], psd_per_hz[row]);
  }
  extend(high_hz, psd_at(*this, std::clamp(high_hz, minimum_hz(), maximum_hz())));
  return area / (high_hz - low_hz);
}

Complex draw_noise_bin(double psd_per_hz, double duration_s, Random& random) {
  const Complex white{random.normal(), random.normal()};
  // <|n(f)|^2> = S T / 2, shared between the real and imaginary parts.
  return std::sqrt(psd_per_hz * duration_s / 4) * white;
}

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
    const double f = band.frequency_hz(i);
    const double psd_per_hz = covers(table, f) ? psd_at(table, f) : 0;
    spectrum_per_hz[i] += draw_noise_bin(psd_per_hz, band.duration_s(), random);
  }
  return Ok{};
}

}  // namespace knell::detector
