#include "lib/postmerger/inspiral_search.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::postmerger {
namespace {

using detector::Band;

/// Where a channel has fallen to half. Each falls smoothly over a quarter of that on both sides.
constexpr double kLowestTopHz = 850;
constexpr double kLowTopHz = 1400;
constexpr double kSketchTopHz = 2200;

/// The stretches that are tried. Each length is tried at steps of an eighth of it.
constexpr std::array kStretchesS = {0.003, 0.005, 0.008, 0.016, 0.024, 0.032, 0.064};

/// Noise passes in a stretch with a probability below exp(-this).
constexpr double kSignificance = 14;

/// A remnant's abrupt start has its low frequencies within this time, and high ones by its end.
constexpr double kOnsetS = 0.002;
constexpr double kHighSigmas = 2;

/// The band's edges make an abrupt start ring ahead of itself, by less than these shares of the
/// power that follows at low and at high frequencies.
constexpr double kLowRinging = 0.5;
constexpr double kHighRinging = 0.01;

/// Power long after the merger that is this significant is a line, or noise that the curve lacks.
/// Twice as much is allowed for before the merger, since lines beat.
constexpr double kSteadySignificance = 3;
constexpr double kSteadyMargin = 2;

/// Above this an inspiral lasts no longer than a remnant's onset.
constexpr double kLastingBelowHz = 1050;

constexpr double kSketchRiseS = 1e-3;
constexpr double kSketchFallS = 2.5e-4;

/// From 0 to 1 as x does, and constant beyond.
double smooth_step(double x) {
  return x <= 0 || x >= 1 ? std::clamp(x, 0.0, 1.0) : math::square(math::sin(math::kPi / 2 * x));
}

double share_below(double top_hz, double frequency_hz) {
  return smooth_step(0.5 + 2 * (1 - frequency_hz / top_hz));
}

/// -ln of Chernoff's bound on the probability that chi-squared exceeds its mean by so much.
double significance(double excess, double degrees_of_freedom) {
  if (!(excess > 0 && degrees_of_freedom > 0)) return 0;
  return (excess - degrees_of_freedom * math::log(1 + excess / degrees_of_freedom)) / 2;
}

}  // namespace

InspiralSearch::InspiralSearch(Arena& arena, const Band& segment)
    : segment_(segment),
      buffers_(segment, arena),
      running_power_(arena.take_rows<double>(kChannelCount, segment.sample_count + 1)) {}

double InspiralSearch::share_of(size_t channel, double frequency_hz) {
  const double below = share_below(channel == kLowest ? kLowestTopHz : kLowTopHz, frequency_hz);
  return channel == kHigh ? 1 - below : below;
}

void InspiralSearch::add(const Band& band, const detector::Observation& observation, double time_s,
                         Fourier& fourier) {
  const double advance_s = observation.response.arrival_s + time_s - band.duration_s() / 2;
  const auto count = static_cast<double>(band.sample_count);
  if (band.frequency_hz(0) < kLastingBelowHz) lacks_low_frequencies_ = false;
  is_merger_moved_ = time_s != 0;
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    fill(buffers_.bins, Complex());
    for (size_t i = 0; i < band.bin_count(); ++i) {
      const double share = share_of(channel, band.frequency_hz(i)) / count;
      const double gain = std::sqrt(4 * share / (band.duration_s() * observation.psd_per_hz[i]));
      buffers_.bins[i] =
          gain * observation.strain_per_hz[i] * math::phasor(band.frequency_hz(i) * advance_s);
      noise_power_[channel] += 2 * share;
    }
    fourier.backward(buffers_.bins, buffers_.samples);
    double total = 0;
    for (size_t n = 0; n < band.sample_count; ++n) {
      total += std::norm(buffers_.samples[n]);
      running_power_[channel][n + 1] += total;
    }
  }
}

size_t InspiralSearch::samples_in(double time_s) const {
  return static_cast<size_t>(std::ceil(time_s * segment_.sample_rate_hz));
}

double InspiralSearch::excess(Channel channel, size_t first, size_t end) const {
  const double power = running_power_[channel][end] - running_power_[channel][first];
  return power - noise_power_[channel] * static_cast<double>(end - first);
}

double InspiralSearch::steady_power(Channel channel) const {
  const size_t first = 5 * segment_.sample_count / 8;
  const size_t length = segment_.sample_count / 4;
  const double late = excess(channel, first, first + length);
  const double noise = noise_power_[channel] * static_cast<double>(length);
  if (significance(late, noise) < kSteadySignificance) return noise_power_[channel];
  return (noise + kSteadyMargin * late) / static_cast<double>(length);
}

bool InspiralSearch::is_inspiral(Channel channel, size_t first, size_t end) const {
  const size_t onset = samples_in(kOnsetS);
  if (end - first <= onset) return false;
  const double steady = steady_power(channel);
  const double noise = steady * static_cast<double>(end - first - onset);
  const double whole = excess(channel, first, end) -
                       (steady - noise_power_[channel]) * static_cast<double>(end - first - onset);
  if (significance(whole, noise) < kSignificance) return false;

  // The loudest part does not count, for it could be a remnant's start.
  double loudest = 0;
  for (size_t n = first; n + onset <= end; ++n) {
    loudest = std::max(loudest, excess(channel, n, n + onset));
  }
  const double low = whole - loudest;
  if (significance(low, noise) < kSignificance) return false;

  const size_t count = segment_.sample_count;
  const size_t onset_end = std::min(end + onset, count);
  const double high_scatter = std::sqrt(2 * noise_power_[kHigh] * static_cast<double>(onset_end));
  const double ringing =
      kLowRinging * excess(channel, end, count) + kHighRinging * excess(kHigh, end, count);
  return low > ringing && low > excess(kHigh, 0, onset_end) - kHighSigmas * high_scatter;
}

// A remnant that starts at the merger has more power after it than before.
bool InspiralSearch::ends_at_merger() const {
  const size_t merger = segment_.sample_count / 2;
  const size_t length = std::min(samples_in(2 * kOnsetS), merger);
  const auto power_from = [&](size_t first) {
    return excess(kLow, first, first + length) + excess(kHigh, first, first + length);
  };
  const double steady = (steady_power(kLow) + steady_power(kHigh)) * static_cast<double>(length);
  const double noise = (noise_power_[kLow] + noise_power_[kHigh]) * static_cast<double>(length);
  const double before = power_from(merger - length);
  return significance(before + noise - steady, steady) > kSignificance &&
         before > power_from(merger);
}

InspiralFinding InspiralSearch::finding() const {
  const size_t merger = segment_.sample_count / 2;
  InspiralFinding found;
  found.is_found = lacks_low_frequencies_ && !is_merger_moved_ && ends_at_merger();
  double power = std::max(0.0, excess(kLow, 0, merger) + excess(kHigh, 0, merger));
  for (const double stretch_s : kStretchesS) {
    const size_t length = std::min(samples_in(stretch_s), merger);
    for (size_t gap = 0; gap + length <= merger; gap += divide_rounding_up(length, 8)) {
      const size_t end = merger - gap;
      for (const Channel channel : {kLowest, kLow}) {
        if (!is_inspiral(channel, end - length, end)) continue;
        found.is_found = true;
        power = std::max(power, excess(channel, end - length, end));
      }
    }
  }
  found.snr = std::sqrt(power);
  return found;
}

void sketch_inspiral(const Band& band, const detector::Observation& observation, double time_s,
                     Fourier& fourier, const detector::TransformBuffers& buffers,
                     Span<double> series) {
  // `to_series` is done with its input before it writes these samples.
  const Span<Complex> low = buffers.samples.first(band.bin_count());
  for (size_t i = 0; i < low.size(); ++i) {
    low[i] = share_below(kSketchTopHz, band.frequency_hz(i)) * observation.strain_per_hz[i];
  }
  buffers.to_series(band, low, fourier, series);
  const double merger_s = observation.response.arrival_s + time_s;
  for (size_t n = 0; n < series.size(); ++n) {
    const double from_start_s = static_cast<double>(n) / band.sample_rate_hz;
    series[n] *= smooth_step(
        std::min(from_start_s / kSketchRiseS, (merger_s - from_start_s) / kSketchFallS));
  }
}

}  // namespace knell::postmerger
