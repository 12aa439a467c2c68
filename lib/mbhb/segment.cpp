#include "lib/mbhb/segment.hpp"

#include <cmath>

#include "lib/mbhb/observation.hpp"

namespace knell::mbhb {
namespace {

/// Removing the drift touches the first three bins, and the window spreads that a little.
constexpr double kLowestDefaultBin = 8;
constexpr double kDefaultShareOfNyquist = 0.8;
/// In samples: what rounded times may miss a whole number by.
constexpr double kRoundingSlack = 1e-3;

bool has_one_length(const TdiSeries& series) {
  const auto& [x, y, z] = series.channels;
  return y.size() == x.size() && (z.empty() || z.size() == x.size());
}

/// Sample n of A (channel 0) or E (channel 1).
double sample(const TdiSeries& series, size_t channel, size_t n) {
  const auto& [x, y, z] = series.channels;
  if (z.empty()) return series.channels[channel][n];
  return detector::dot(detector::kOrthogonalChannels[channel], {x[n], y[n], z[n]});
}

/// Subtracts a line, fitted with the weight cos^4. The transform of that weight ends at the second
/// bin but for a tail that falls as 1 / f^5, so what is in the band hardly moves the line.
void remove_drift(Span<Complex> samples) {
  const auto count = static_cast<double>(samples.size());
  const auto from_middle = [&](size_t n) { return (static_cast<double>(n) + 0.5) / count - 0.5; };
  double weights = 0;
  double spread = 0;
  Complex level = 0;
  Complex slope = 0;
  for (size_t n = 0; n < samples.size(); ++n) {
    const double x = from_middle(n);
    const double weight = math::square(math::square(math::cos(math::kPi * x)));
    weights += weight;
    spread += weight * x * x;
    level += weight * samples[n];
    slope += weight * x * samples[n];
  }
  for (size_t n = 0; n < samples.size(); ++n) {
    samples[n] -= level / weights + slope / spread * from_middle(n);
  }
}

}  // namespace

Result<Segment> plan_segment(const TdiSeries& series, const SegmentRequest& request) {
  if (!has_one_length(series)) return Error::kSizeMismatch;
  if (!(series.step_s > 0 && request.duration_s > 0)) return Error::kInvalidArgument;
  const double offset = (request.start_s - series.start_s) / series.step_s;
  const double first = std::max(std::ceil(offset - 0.5 - kRoundingSlack), 0.0);
  const double count = 2 * std::floor((request.duration_s / series.step_s + kRoundingSlack) / 2);
  if (!(offset >= -0.5 - kRoundingSlack &&
        first + count <= static_cast<double>(series.channels[0].size()))) {
    return Error::kOutOfRange;
  }

  const double duration_s = count * series.step_s;
  const double rate_hz = 1 / series.step_s;
  const Result<detector::Band> band = detector::make_band(
      duration_s, rate_hz,
      request.minimum_hz.value_or(std::max(kDefaultMinimumHz, kLowestDefaultBin / duration_s)),
      request.maximum_hz.value_or(kDefaultShareOfNyquist * rate_hz / 2));
  KNELL_TRY(band);
  if (band->bin_count() > Observation::kMaxBinCount) return Error::kOutOfRange;
  return Segment{
      static_cast<size_t>(first), {series.start_s + first * series.step_s, duration_s}, *band};
}

size_t segment_scratch_size(const Segment& segment) {
  return Arena::measure(
      [&](Arena& arena) { return detector::TransformBuffers(segment.band, arena); });
}

Status transform_segment(const TdiSeries& series, const Segment& segment, Fourier& fourier,
                         Arena scratch, Span<Complex> a_per_hz, Span<Complex> e_per_hz) {
  const detector::Band& band = segment.band;
  if (!has_one_length(series) || a_per_hz.size() != band.bin_count() ||
      e_per_hz.size() != band.bin_count() ||
      segment.first_sample + band.sample_count > series.channels[0].size()) {
    return Error::kSizeMismatch;
  }
  const detector::TransformBuffers buffers(band, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  const std::array spectra = {a_per_hz, e_per_hz};
  for (size_t channel = 0; channel < spectra.size(); ++channel) {
    for (size_t n = 0; n < band.sample_count; ++n) {
      buffers.samples[n] = sample(series, channel, segment.first_sample + n);
    }
    remove_drift(buffers.samples);
    for (size_t n = 0; n < band.sample_count; ++n) {
      buffers.samples[n] *=
          segment.window.at(segment.window.start_s + static_cast<double>(n) * series.step_s);
    }
    buffers.to_spectrum(band, fourier, spectra[channel]);
    if (!detector::all_finite(spectra[channel])) return Error::kInvalidArgument;
  }
  return Ok{};
}

}  // namespace knell::mbhb
