#include "lib/detector/noise_lines.hpp"

#include "lib/detector/smoothing.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

using math::square;

/// The poorest estimate of Gaussian noise is this far above the truth in one row of 1e8.
constexpr double kExcessPower = 2;

/// In rows: a line's main lobe under the estimate's sin^4 window, and where it is down to 1e-12.
constexpr size_t kLobeRows = 2;
constexpr size_t kLeakageRows = 32;

/// Of the band's lowest frequency. Conditioning lets nothing through from below this.
constexpr double kLowestFraction = 0.6;

size_t first_row_of(const EvenPsd& estimate, const Band& band) {
  return static_cast<size_t>(kLowestFraction * band.frequency_hz(0) / estimate.step_hz);
}

/// A bound on the share of a line's height that the estimate shows `rows` away.
double estimate_leakage(size_t rows) {
  const double falling = square(kLobeRows / static_cast<double>(std::max(rows, kLobeRows)));
  return falling * square(square(falling));
}

/// A bound on the estimate of noise that follows the curve, however narrow its lines.
double most_expected(Span<const double> curve_per_hz, size_t row) {
  double most = 0;
  const size_t end = std::min(row + kLeakageRows + 1, curve_per_hz.size());
  for (size_t j = row - std::min(row, kLeakageRows); j < end; ++j) {
    most = std::max(most, curve_per_hz[j] * estimate_leakage(j > row ? j - row : row - j));
  }
  return most;
}

/// The squared transform of Tukey's window, averaged over its ripples, and 1 at no offset.
double tukey_leakage(double offset_hz, double duration_s, double taper_s) {
  const double of_cut = 1 / (1 + 2 * square(math::kPi * offset_hz * duration_s));
  const double of_taper = 1 / (1 + square(square(2 * offset_hz * taper_s)));
  return of_cut * of_taper;
}

}  // namespace

void find_excess(const EvenPsd& estimate, const NoiseTable& curve, const Band& band,
                 Span<double> curve_per_hz, Span<double> raised_per_hz) {
  const double step_hz = estimate.step_hz;
  size_t first = std::max<size_t>(first_row_of(estimate, band), 1);
  size_t end = 0;
  for (size_t k = 0; k < curve_per_hz.size(); ++k) {
    const double f = estimate.frequency_hz(k);
    curve_per_hz[k] = curve.mean_psd_per_hz(f - step_hz / 2, f + step_hz / 2);
    if (f <= curve.minimum_hz()) first = std::max(first, k + 2);
    if (f < curve.maximum_hz()) end = k;
  }
  fill(raised_per_hz, 0.0);
  for (size_t k = first; k < end; ++k) {
    if (estimate.psd_per_hz[k] <= kExcessPower * most_expected(curve_per_hz, k)) continue;
    const size_t lobe_end = std::min(k + kLobeRows + 1, end);
    for (size_t j = k - std::min(kLobeRows, k - first); j < lobe_end; ++j) {
      raised_per_hz[j] = std::max(estimate.psd_per_hz[j], curve_per_hz[j]);
    }
  }
}

void spread_lines(const EvenPsd& estimate, const Band& band, double taper_s, Span<double> shares,
                  Span<double> spread_per_hz) {
  for (size_t j = 0; j < shares.size(); ++j) {
    shares[j] = tukey_leakage(estimate.frequency_hz(j), band.duration_s(), taper_s);
  }
  const size_t first = first_row_of(estimate, band);
  const Span<const double> passed = estimate.psd_per_hz.subspan(first);
  copy(estimate.psd_per_hz, spread_per_hz);
  for (size_t k = 0; k < passed.size(); ++k) {
    spread_per_hz[first + k] = smoothed_at(passed, shares, k);
  }
}

}  // namespace knell::detector
