#include "lib/postmerger/scouts.hpp"

#include <cmath>

namespace knell::postmerger {
namespace {

/// How far a scout's log10 T and log10 s stray from its neighbour's, and how much fainter it is.
constexpr double kDampingSpread = 0.35;
constexpr double kScaleSpread = 0.5;
constexpr double kScaleOffset = -0.3;
/// The same for the frequency, in half widths 1 / (2 pi T) of the neighbour's line.
constexpr double kFrequencySpread = 2;
/// In normal coordinates: wider than the prior, since such modes press against its edges.
constexpr double kDriftSpread = 1.2;

struct Line {
  double log10_scale, log10_damping_time, frequency_hz;

  /// log10 of the energy s^2 T, where no waveform lasts much longer than 30 ms.
  [[nodiscard]] double loudness() const {
    return 2 * log10_scale + std::min(log10_damping_time, -1.5);
  }
};

/// The oscillators of a batch of particles.
using Lines = PerLane<std::array<Line, kMaxOscillators>>;

Lines pick_particles(const CollapsedModel& model, Rows<const double> particles, Random& random) {
  PerLane<size_t> picks{};
  for (size_t& pick : picks) pick = random.below(particles.count());
  Lines lines{};
  for (size_t k = 0; k < model.oscillator_count(); ++k) {
    const auto column = [&](size_t coordinate) {
      PerLane<double> values{};
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = particles[picks[i]][k * kCollapsedCount + coordinate];
      }
      return values;
    };
    const PerLane<double> scales = column(kScaleCoordinate);
    PerLane<double> times = column(kDampingCoordinate);
    PerLane<double> frequencies = column(kFrequencyCoordinate);
    model.prior(k, kLog10DampingTime).from_normal(absl::MakeSpan(times));
    model.prior(k, kFrequency).from_normal(absl::MakeSpan(frequencies));
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i][k] = {model.amplitude_priors[k].log10_scale(scales[i]), times[i], frequencies[i]};
    }
  }
  return lines;
}

/// A value near `centre`, or near the edge of the prior that is closest to it.
double near(const Prior& prior, double centre, double offset) {
  const double value = std::clamp(centre, prior.minimum, prior.maximum) + offset;
  if (value < prior.minimum) return 2 * prior.minimum - value;
  return value > prior.maximum ? 2 * prior.maximum - value : value;
}

/// Writes a column of parameter values as normal coordinates. What is still outside the prior, or
/// fixed by it, is drawn from it instead.
void write_column(const Prior& prior, PerLane<double> values, size_t coordinate, Random& random,
                  Rows<double> scouts) {
  constexpr double kFarOut = 5;
  prior.to_normal(absl::MakeSpan(values));
  for (size_t i = 0; i < scouts.count(); ++i) {
    const bool usable = prior.kind != Prior::Kind::kFixed && std::abs(values[i]) < kFarOut;
    scouts[i][coordinate] = usable ? values[i] : random.normal();
  }
}

void place_batch(const CollapsedModel& model, size_t oscillator, const Lines& lines, Random& random,
                 Rows<double> scouts) {
  const Prior& time_prior = model.prior(oscillator, kLog10DampingTime);
  const Prior& frequency_prior = model.prior(oscillator, kFrequency);
  random.fill_normal(scouts.flat());
  PerLane<double> times{};
  PerLane<double> frequencies{};
  for (size_t i = 0; i < scouts.count(); ++i) {
    const Span<const Line> own(lines[i].data(), model.oscillator_count());
    const Line& loudest = *std::max_element(
        own.begin(), own.end(), [](Line a, Line b) { return a.loudness() < b.loudness(); });
    const Line& neighbour = random.uniform() < 0.5 ? loudest : own[random.below(own.size())];
    const Span<double> scout = scouts[i];
    const double half_width_hz = math::exp10(-neighbour.log10_damping_time) / math::kTwoPi;
    times[i] =
        near(time_prior, neighbour.log10_damping_time, kDampingSpread * scout[kDampingCoordinate]);
    frequencies[i] = near(frequency_prior, neighbour.frequency_hz,
                          kFrequencySpread * half_width_hz * scout[kFrequencyCoordinate]);
    scout[kDriftCoordinate] *= kDriftSpread;
    scout[kScaleCoordinate] = model.amplitude_priors[oscillator].scale_coordinate(
        loudest.log10_scale + kScaleOffset + kScaleSpread * scout[kScaleCoordinate]);
  }
  write_column(time_prior, times, kDampingCoordinate, random, scouts);
  write_column(frequency_prior, frequencies, kFrequencyCoordinate, random, scouts);
}

}  // namespace

void place_scouts(const CollapsedModel& model, size_t oscillator, Rows<const double> particles,
                  Random& random, Rows<double> scouts) {
  for (size_t first = 0; first < scouts.count(); first += math::kMaxLanes) {
    place_batch(model, oscillator, pick_particles(model, particles, random), random,
                scouts.slice(first, math::kMaxLanes));
  }
}

}  // namespace knell::postmerger
