#include "lib/detector/conditioning.hpp"

#include <cmath>

#include "lib/detector/band.hpp"
#include "lib/detector/high_pass.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

/// The filter's corner over the band's lowest frequency, where it then takes at most 0.3%.
constexpr double kCornerRatio = 0.7;

double cycles_per_sample(const Band& band, size_t index) {
  return band.frequency_hz(index) / band.sample_rate_hz;
}

struct Scratch {
  Scratch(const Band& band, Arena& arena)
      : high_pass(kCornerRatio * cycles_per_sample(band, 0)),
        padded(arena.take<double>(band.sample_count + 2 * high_pass.settling_samples())),
        buffers(band, arena) {}

  HighPass high_pass;
  Span<double> padded;  ///< The segment, with room on both sides for the filter to settle.
  TransformBuffers buffers;
};

/// The value `distance` samples before `end`, where a series that runs on from there was cut.
///
/// Reflection through the end point keeps the value and slope of loud slow noise continuous, and a
/// parabola through three samples, `stride` apart, its curvature. Breaks would ring in the band.
template <class Iterator>
double extrapolated(const Iterator& end, std::ptrdiff_t last, std::ptrdiff_t distance,
                    std::ptrdiff_t stride) {
  const double bend = end[0] - 2 * end[stride] + end[2 * stride];
  const double strides = static_cast<double>(distance) / static_cast<double>(stride);
  return 2 * end[0] - end[std::min(distance, last)] + bend * math::square(strides);
}

/// Writes the series from the index `first` on, carried past its ends where it is too short.
void cut(Span<const double> series, std::ptrdiff_t first, const Band& band, Span<double> padded) {
  const std::ptrdiff_t last = std::ssize(series) - 1;
  // A quarter of the band's longest period: short for slow noise, and long for the rest.
  const auto stride =
      static_cast<std::ptrdiff_t>(std::max<size_t>(band.sample_count / (4 * band.first_bin), 1));
  std::ptrdiff_t index = first;
  for (double& sample : padded) {
    if (index < 0) {
      sample = extrapolated(series.begin(), last, -index, stride);
    } else if (index > last) {
      sample = extrapolated(series.rbegin(), last, index - last, stride);
    } else {
      sample = series[index];
    }
    ++index;
  }
}

void filtered_spectrum(Span<const double> series, size_t first, const Band& band, double roll_off_s,
                       Fourier& fourier, const Scratch& scratch, Span<Complex> strain_per_hz) {
  const size_t margin = scratch.high_pass.settling_samples();
  cut(series, static_cast<std::ptrdiff_t>(first) - static_cast<std::ptrdiff_t>(margin), band,
      scratch.padded);
  scratch.high_pass.apply(scratch.padded);
  copy(scratch.padded.subspan(margin, band.sample_count), scratch.buffers.samples);
  taper(scratch.buffers.samples, roll_off_s * band.sample_rate_hz);
  scratch.buffers.to_spectrum(band, fourier, strain_per_hz);
  // Undoing the filter inside the band spares the template and the PSD from knowing of it.
  for (size_t i = 0; i < band.bin_count(); ++i) {
    strain_per_hz[i] /= scratch.high_pass.gain(cycles_per_sample(band, i));
  }
}

}  // namespace

Result<size_t> first_sample(const StrainSeries& series, GpsTime centre, size_t sample_count) {
  const auto count = static_cast<double>(sample_count);
  const double first = std::round((centre - series.start) * series.sample_rate_hz) - count / 2;
  if (!(first >= 0 && first + count <= static_cast<double>(series.strain.size()))) {
    return Error::kOutOfRange;
  }
  return static_cast<size_t>(first);
}

void taper(Span<Complex> samples, double roll_off_samples) {
  for (size_t n = 0; static_cast<double>(n) < roll_off_samples; ++n) {
    const double rise = static_cast<double>(n) / roll_off_samples;
    const double weight = math::square(math::sin(math::kPi / 2 * rise));
    samples[n] *= weight;
    samples[samples.size() - 1 - n] *= weight;
  }
}

size_t conditioning_scratch_size(const Band& band) {
  return Arena::measure([&](Arena& arena) { return Scratch(band, arena); });
}

Result<GpsTime> condition(const StrainSeries& series, GpsTime centre, const Band& band,
                          const Conditioning& conditioning, Fourier& fourier, Arena scratch,
                          Span<Complex> strain_per_hz) {
  if (series.sample_rate_hz != band.sample_rate_hz || strain_per_hz.size() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  const double roll_off_s = conditioning.taper_s(band.duration_s());
  if (!conditioning.suits(band.duration_s())) return Error::kInvalidArgument;
  const Result<size_t> first = first_sample(series, centre, band.sample_count);
  KNELL_TRY(first);
  const Scratch arrays(band, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  if (conditioning.window == Window::kNone) {
    copy(series.strain.subspan(*first, band.sample_count), arrays.buffers.samples);
    arrays.buffers.to_spectrum(band, fourier, strain_per_hz);
  } else {
    filtered_spectrum(series.strain, *first, band, roll_off_s, fourier, arrays, strain_per_hz);
  }
  if (!all_finite(strain_per_hz)) return Error::kInvalidArgument;
  return series.start + static_cast<double>(*first) / series.sample_rate_hz;
}

}  // namespace knell::detector
