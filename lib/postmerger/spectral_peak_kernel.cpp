// The FFT's bins show which local maxima of the power S(f) = |Z(f)|^2 may be the highest. Newton's
// method on the series itself then finds the top of each.

#include <cmath>

#include "lib/postmerger/lane_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/spectral_peak_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/postmerger/oscillators-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

/// The series fills half the transform at most, so even for an undamped oscillator the bin nearest
/// a peak has sinc^2(1/4) = 0.81 of its power.
constexpr float kCandidateShare = 0.7F;
constexpr int kNewtonSteps = 6;

/// Frequencies in this file are in cycles a sample.
struct SearchBand {
  float low, high, bin_width;
  size_t first_bin, bin_count;

  explicit SearchBand(const NetworkWeights& weights) {
    const auto samples = static_cast<double>(weights.band.sample_count);
    const auto size = static_cast<double>(weights.fft.size());
    low = static_cast<float>(static_cast<double>(weights.band.first_bin) / samples);
    high = static_cast<float>(static_cast<double>(weights.band.end_bin - 1) / samples);
    bin_width = static_cast<float>(1 / size);
    first_bin = static_cast<size_t>(std::round(low * size));
    bin_count = static_cast<size_t>(std::round(high * size)) + 1 - first_bin;
  }
};

struct Power {
  Floats value, slope, curvature;
};

/// S and its derivatives by omega = 2 pi f, from Z_m = sum_n n^m z_n exp(-i omega n).
Power power_at(LaneSeries series, size_t length, Floats frequency) {
  const ComplexFloats x = phasor_lanes(hn::Neg(frequency));
  const ComplexFloats zero = {splat(0.0F), splat(0.0F)};
  // Horner's rule for the polynomial in x, its derivative and half its second derivative.
  ComplexFloats z0 = zero;
  ComplexFloats first = zero;
  ComplexFloats half_second = zero;
  for (size_t n = length; n-- > 0;) {
    half_second = multiply_add(half_second, x, first);
    first = multiply_add(first, x, z0);
    z0 = multiply_add(z0, x, series[n]);
  }
  const ComplexFloats z1 = x * first;
  const ComplexFloats z2 = z1 + x * x * (half_second + half_second);
  return {norm(z0), splat(2.0F) * multiply_conjugate_add(z1, z0, zero).im,
          splat(2.0F) * (norm(z1) - multiply_conjugate_add(z2, z0, zero).re)};
}

/// Climbs to the maximum within a bin of `frequency`, bisecting where Newton's step fails.
Floats climb(LaneSeries series, size_t length, const SearchBand& band, Floats& frequency) {
  Floats low = hn::Max(frequency - splat(band.bin_width), splat(band.low));
  Floats high = hn::Min(frequency + splat(band.bin_width), splat(band.high));
  frequency = hn::Min(hn::Max(frequency, low), high);
  Floats value = splat(0.0F);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const Power power = power_at(series, length, frequency);
    value = power.value;
    const auto rising = power.slope > splat(0.0F);
    low = hn::IfThenElse(rising, frequency, low);
    high = hn::IfThenElse(rising, high, frequency);
    const Floats newton =
        frequency - power.slope / (power.curvature * constant<Floats>(math::kTwoPi));
    const auto is_bracketed = hn::And(newton >= low, newton <= high);
    frequency = hn::IfThenElse(is_bracketed, newton, splat(0.5F) * (low + high));
  }
  return value;
}

/// The power of each bin of the band, one vector a bin, with each lane's largest scaled to 1.
void tabulate_power(const NetworkWeights& weights, const SearchBand& band, LaneSeries spectrum,
                    Span<float> table) {
  Floats largest = splat(std::numeric_limits<float>::min());
  for (size_t i = 0; i < band.bin_count; ++i) {
    const Floats power = norm(spectrum[weights.fft.positions[band.first_bin + i]]);
    largest = hn::Max(largest, power);
    store(power, &table[i * kFloatLanes]);
  }
  for (size_t i = 0; i < band.bin_count; ++i) {
    store(load(&table[i * kFloatLanes]) / largest, &table[i * kFloatLanes]);
  }
}

/// In each lane, the first high local maximum after the bin `after`, or the bin count if none is.
Floats next_candidate(Span<const float> table, size_t bin_count, Floats after) {
  Floats found = splat(static_cast<float>(bin_count));
  Floats above = splat(0.0F);
  for (size_t i = bin_count; i-- > 0;) {
    const Floats index = splat(static_cast<float>(i));
    const Floats power = load(&table[i * kFloatLanes]);
    const Floats below = i > 0 ? load(&table[(i - 1) * kFloatLanes]) : splat(0.0F);
    const auto is_maximum = hn::And(power > below, power >= above);
    const auto is_wanted = hn::And(power > splat(kCandidateShare), index > after);
    found = hn::IfThenElse(hn::And(is_maximum, is_wanted), index, found);
    above = power;
  }
  return found;
}

Floats highest_peak(LaneSeries series, size_t length, const SearchBand& band,
                    Span<const float> table) {
  Floats best_frequency = splat(band.low);
  Floats best_power = splat(0.0F);
  Floats bin = splat(-1.0F);
  while (true) {
    bin = next_candidate(table, band.bin_count, bin);
    const auto has_candidate = bin < splat(static_cast<float>(band.bin_count));
    if (hn::AllFalse(FloatTag(), has_candidate)) return best_frequency;
    Floats frequency = (bin + splat(static_cast<float>(band.first_bin))) * splat(band.bin_width);
    const Floats power = climb(series, length, band, frequency);
    const auto is_better = hn::And(has_candidate, power > best_power);
    best_frequency = hn::IfThenElse(is_better, frequency, best_frequency);
    best_power = hn::IfThenElse(is_better, power, best_power);
  }
}

/// The peak does not depend on the overall scale, so each lane's loudest oscillator gets 1.
void normalise_amplitudes(Span<OscillatorLanes> oscillators, double strain_unit) {
  const double log10_unit = math::log10(strain_unit);
  for (size_t lane = 0; lane < kFloatLanes; ++lane) {
    double loudest = -math::kInfinity;
    for (const auto& each : oscillators) loudest = std::max(loudest, each[kLog10Amplitude][lane]);
    for (auto& each : oscillators) each[kLog10Amplitude][lane] += log10_unit - loudest;
  }
}

void find_peaks(const NetworkWeights& weights, Rows<const double> points, Span<double> peak_hz,
                const LaneScratch& scratch) {
  const SearchBand band(weights);
  std::array<OscillatorLanes, kMaxOscillators> storage;
  for (size_t first = 0; first < points.count(); first += kFloatLanes) {
    const Rows<const double> batch = points.slice(first, kFloatLanes);
    const Span<OscillatorLanes> oscillators = spread_over_lanes(batch, storage);
    normalise_amplitudes(oscillators, weights.strain_unit);
    tabulate_power(weights, band, make_spectrum(weights, oscillators, scratch), scratch.powers);
    const LaneSeries series = make_waveform(weights, oscillators, scratch);
    PerLane<float> peaks;
    store(highest_peak(series, weights.waveform_length(), band, scratch.powers), peaks.data());
    for (size_t lane = 0; lane < batch.count(); ++lane) {
      peak_hz[first + lane] = peaks[lane] * weights.band.sample_rate_hz;
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(find_peaks);

void postmerger::find_peaks_in_lanes(const NetworkWeights& weights, Rows<const double> points,
                                     Span<double> peak_hz, const LaneScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(find_peaks)(weights, points, peak_hz, scratch);
}

}  // namespace knell
#endif
