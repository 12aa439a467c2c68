#include "lib/detector/line_removal.hpp"

#include <bit>
#include <cmath>

#include "lib/detector/band.hpp"
#include "lib/detector/gaps.hpp"
#include "lib/detector/smoothing.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

using math::square;

constexpr double kMinMarginS = 1.0 / 16;
constexpr double kMaxMarginSamples = 1 << 16;

/// In units of 1 / margin: the width of `leakage`, and where it has fallen to 1e-10.
constexpr double kLeakageWidth = 1.5;
constexpr double kLeakageReach = 16;

/// Nothing is kept below this fraction of the band's lowest frequency.
constexpr double kLowestFraction = 0.7;

/// A power of two that holds the segment with both margins, and the segment's autocorrelation.
Band stretch_of(const Band& band, size_t margin) {
  const size_t length = band.sample_count + std::max(2 * margin, band.sample_count);
  return full_band({std::bit_ceil(length), band.sample_rate_hz});
}

struct Scratch {
  Scratch(const Band& band, size_t margin, Arena& arena)
      : stretch(stretch_of(band, margin)),
        mean_psd(arena.take<double>(stretch.bin_count())),
        shares(
            arena.take<double>(static_cast<size_t>(kLeakageReach) * stretch.sample_count / margin)),
        weight(arena.take<double>(stretch.bin_count())),
        spectrum(arena.take<Complex>(stretch.bin_count())),
        series(arena.take<double>(stretch.sample_count)),
        long_buffers(stretch, arena),
        buffers(band, arena) {}

  Band stretch;
  Span<double> mean_psd;
  Span<double> shares;  ///< Of `leakage`, at offsets of 0, 1, ... bins.
  Span<double> weight;  ///< 1 / S.
  Span<Complex> spectrum;
  Span<double> series;
  TransformBuffers long_buffers;
  TransformBuffers buffers;
};

/// A bound on the share of a line's power that `rise` spreads to an offset of x / margin.
double leakage(double x) {
  const double falling = 1 / (1 + square(x / kLeakageWidth));
  return falling * square(square(falling));
}

/// From 0 to 1 as x does: the integral of sin^4(pi x), so that it leaks less than that window.
double rise(double x) {
  return x - (8 * math::phasor(x).imag() - math::phasor(2 * x).imag()) / (12 * math::kPi);
}

/// Weights go on beyond the band, whose edges then do not ring. But they do not rise there, as they
/// would where an anti-alias filter has taken the noise away.
void limit_outside(const Band& band, const NoiseTable& noise, const Band& stretch,
                   Span<double> weight) {
  const double step_hz = stretch.frequency_hz(0);
  const auto weight_at = [&](double frequency_hz) {
    const auto bin = static_cast<size_t>(std::round(frequency_hz / step_hz));
    return weight[std::clamp<size_t>(bin, 1, weight.size()) - 1];
  };
  const double low_hz = band.frequency_hz(0);
  const double high_hz = band.frequency_hz(band.bin_count() - 1);
  const double low_weight = weight_at(low_hz);
  const double high_weight = weight_at(high_hz);
  const double lowest_hz = std::max(kLowestFraction * low_hz, noise.minimum_hz() - step_hz);
  for (size_t k = 0; k < weight.size(); ++k) {
    const double f = stretch.frequency_hz(k);
    if (f < low_hz) weight[k] = f < lowest_hz ? 0 : std::min(weight[k], low_weight);
    if (f > high_hz + step_hz) {
      weight[k] = f > noise.maximum_hz() ? 0 : std::min(weight[k], high_weight);
    }
  }
}

void make_weights(const NoiseTable& noise, const Band& band, size_t margin,
                  const Scratch& scratch) {
  const Band& stretch = scratch.stretch;
  const double half_step_hz = stretch.frequency_hz(0) / 2;
  for (size_t k = 0; k < stretch.bin_count(); ++k) {
    const double f = stretch.frequency_hz(k);
    scratch.mean_psd[k] = noise.mean_psd_per_hz(f - half_step_hz, f + half_step_hz);
  }
  const double margin_s = static_cast<double>(margin) / band.sample_rate_hz;
  for (size_t j = 0; j < scratch.shares.size(); ++j) {
    scratch.shares[j] = leakage(static_cast<double>(j) * stretch.frequency_hz(0) * margin_s);
  }
  // Each line is made as wide as it is in the tapered stretch.
  for (size_t k = 0; k < scratch.weight.size(); ++k) {
    scratch.weight[k] = 1 / smoothed_at(scratch.mean_psd, scratch.shares, k);
  }
  limit_outside(band, noise, stretch, scratch.weight);
}

/// Leaves w = d / S in `scratch.series`, from the segment and its margins.
void divide_by_psd(Span<const double> strain, size_t margin, Fourier& fourier,
                   const Scratch& scratch) {
  const Span<Complex> samples = scratch.long_buffers.samples;
  fill(samples, Complex());
  copy(strain, samples);
  for (size_t n = 0; n < margin; ++n) {
    const double height = rise(static_cast<double>(n) / static_cast<double>(margin));
    samples[n] *= height;
    samples[strain.size() - 1 - n] *= height;
  }
  scratch.long_buffers.to_spectrum(scratch.stretch, fourier, scratch.spectrum);
  for (size_t k = 0; k < scratch.weight.size(); ++k) scratch.spectrum[k] *= scratch.weight[k];
  scratch.long_buffers.to_series(scratch.stretch, scratch.spectrum, fourier, scratch.series);
}

/// The autocorrelation of the segment's window at lags from 0, up to a factor.
Span<const Complex> window_overlaps(const Band& band, double roll_off_samples, Fourier& fourier,
                                    const TransformBuffers& doubled) {
  fill(doubled.samples, Complex());
  fill(doubled.samples.first(band.sample_count), Complex(1));
  taper(doubled.samples.first(band.sample_count), roll_off_samples);
  fourier.forward(doubled.samples, doubled.bins);
  for (Complex& bin : doubled.bins) bin = std::norm(bin);
  fourier.backward(doubled.bins, doubled.samples);
  return doubled.samples;
}

/// 1 / S' is the mean periodogram of w, whose PSD is 1 / S, under the segment's window.
void segment_psd(const Band& band, double roll_off_samples, Fourier& fourier,
                 const Scratch& scratch, const CleanSpectrum& clean) {
  copy(scratch.weight, scratch.spectrum);
  scratch.long_buffers.to_series(scratch.stretch, scratch.spectrum, fourier, scratch.series);
  const auto overlap = window_overlaps(band, roll_off_samples, fourier, scratch.long_buffers);
  const auto covariance = [&](size_t lag) {
    return scratch.series[lag] * overlap[lag].real() / overlap[0].real();
  };
  const size_t count = band.sample_count;
  for (size_t n = 0; n < count; ++n) {
    scratch.buffers.samples[n] = covariance(n) + (n == 0 ? 0 : covariance(count - n));
  }
  scratch.buffers.to_spectrum(band, fourier, clean.strain_per_hz);
  // Where a table gives a stretch no weight, rounding may leave one below zero.
  const double least = 1e-12 * *std::ranges::max_element(scratch.weight);
  for (size_t i = 0; i < band.bin_count(); ++i) {
    clean.psd_per_hz[i] = 1 / std::max(clean.strain_per_hz[i].real(), least);
  }
}

}  // namespace

double least_margin_s(const Band& band) {
  // Slow noise must not leak as far as the band, nor a line over more bins than is quick.
  const double apart_s = std::clamp(kLeakageReach / band.frequency_hz(0), kMinMarginS, kMaxMarginS);
  return std::max(apart_s, band.duration_s() / 64);
}

size_t line_removal_margin(const StrainSeries& series, GpsTime centre, const Band& band) {
  const Result<size_t> first = first_sample(series, centre, band.sample_count);
  if (!first.ok()) return 0;
  const size_t end = *first + band.sample_count;
  const auto most =
      std::min({static_cast<size_t>(std::min(kMaxMarginS * band.sample_rate_hz, kMaxMarginSamples)),
                *first, series.strain.size() - end});
  size_t margin = 0;
  while (margin < most && !is_gap(series.strain, *first - 1 - margin) &&
         !is_gap(series.strain, end + margin)) {
    ++margin;
  }
  return static_cast<double>(margin) >= least_margin_s(band) * band.sample_rate_hz ? margin : 0;
}

size_t line_removal_scratch_size(const Band& band, size_t margin) {
  return Arena::measure([&](Arena& arena) { return Scratch(band, margin, arena); });
}

Result<GpsTime> condition_without_lines(const StrainSeries& series, GpsTime centre,
                                        const Band& band, const Conditioning& conditioning,
                                        const NoiseTable& noise, Fourier& fourier, Arena scratch,
                                        const CleanSpectrum& clean) {
  if (series.sample_rate_hz != band.sample_rate_hz || !noise.has_rows() ||
      clean.strain_per_hz.size() != band.bin_count() ||
      clean.psd_per_hz.size() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  if (!conditioning.suits(band.duration_s())) return Error::kInvalidArgument;
  const size_t margin = line_removal_margin(series, centre, band);
  if (margin == 0) return Error::kOutOfRange;
  const size_t first = *first_sample(series, centre, band.sample_count);
  const Scratch arrays(band, margin, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  const double roll_off_samples = conditioning.taper_s(band.duration_s()) * band.sample_rate_hz;
  make_weights(noise, band, margin, arrays);
  segment_psd(band, roll_off_samples, fourier, arrays, clean);
  divide_by_psd(series.strain.subspan(first - margin, band.sample_count + 2 * margin), margin,
                fourier, arrays);
  copy(arrays.series.subspan(margin, band.sample_count), arrays.buffers.samples);
  taper(arrays.buffers.samples, roll_off_samples);
  arrays.buffers.to_spectrum(band, fourier, clean.strain_per_hz);
  for (size_t i = 0; i < band.bin_count(); ++i) clean.strain_per_hz[i] *= clean.psd_per_hz[i];
  if (!all_finite(clean.strain_per_hz)) return Error::kInvalidArgument;
  return series.start + static_cast<double>(first) / series.sample_rate_hz;
}

}  // namespace knell::detector
