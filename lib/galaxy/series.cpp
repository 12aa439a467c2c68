#include "lib/galaxy/series.hpp"

#include <bit>

namespace knell::galaxy {
namespace {

using detector::Vector3;

/// Samples in a cycle of the highest frequency, at least.
constexpr size_t kOversampling = 3;

/// The series is made for this frequency at least, so that its filter is short beside the margin.
constexpr double kLeastTopHz = 1e-3;

/// A low-pass filter whose edge is a normal distribution function: in time, a sinc times a
/// Gaussian.
class Filter {
 public:
  /// For samples this far apart. The frequencies below and above the edge are kept and removed.
  Filter(double kept_hz, double removed_hz, double step_s)
      : edge_cycles_((kept_hz + removed_hz) / 2 * step_s),
        sigma_steps_(kReachSigmas / (math::kPi * (removed_hz - kept_hz) * step_s)) {}

  [[nodiscard]] double reach_steps() const { return kReachSigmas * sigma_steps_; }

  /// The filtered series at a place that is reach_steps() or more from its ends.
  [[nodiscard]] Vector3 at(Span<const Vector3> samples, double place) const {
    const auto end = static_cast<size_t>(place + reach_steps()) + 1;
    Vector3 sum{};
    std::array<double, kChunk> offsets, bell, cosine, sine;
    for (auto first = static_cast<size_t>(place - reach_steps()); first < end; first += kChunk) {
      const size_t count = std::min(kChunk, end - first);
      for (size_t i = 0; i < count; ++i) {
        offsets[i] = static_cast<double>(first + i) - place;
        bell[i] = -0.5 * math::square(offsets[i] / sigma_steps_);
        sine[i] = edge_cycles_ * offsets[i];
      }
      math::exp({bell.data(), count}, absl::MakeSpan(bell));
      math::phasor({sine.data(), count}, absl::MakeSpan(cosine), absl::MakeSpan(sine));
      for (size_t i = 0; i < count; ++i) {
        const double sinc = offsets[i] == 0 ? 2 * edge_cycles_ : sine[i] / (math::kPi * offsets[i]);
        for (size_t c = 0; c < sum.size(); ++c) sum[c] += sinc * bell[i] * samples[first + i][c];
      }
    }
    return sum;
  }

 private:
  static constexpr double kReachSigmas = 5;
  static constexpr size_t kChunk = 64;

  double edge_cycles_;  ///< In a step.
  double sigma_steps_;
};

struct Transform {
  Transform(Arena& arena, size_t size)
      : in(arena.take<Complex>(size)), out(arena.take<Complex>(size)) {}

  Span<Complex> in, out;
};

/// A and E at the ends of `steps` steps, and their transforms.
struct SpectrumScratch {
  SpectrumScratch(Arena& arena, size_t steps)
      : series(arena.take_rows<double>(2, steps + 1)), transform(arena, steps) {}

  Rows<double> series;
  Transform transform;
};

size_t least_bin_count(const Period& period, size_t bin_count) {
  return std::max(bin_count, static_cast<size_t>(kLeastTopHz * period.length_s()));
}

}  // namespace

Series::Series(Arena& arena, const Period& period, size_t bin_count)
    : transform_size_(std::bit_ceil(least_bin_count(period, bin_count))),
      start_s_(period.start_s() + period.length_s() / 4),
      step_s_(period.length_s() / static_cast<double>(kOversampling * transform_size_)),
      highest_hz_(static_cast<double>(bin_count) / period.length_s()),
      samples_(arena.take<Vector3>(kOversampling * transform_size_ / 2)) {}

size_t Series::synthesis_scratch_size() const {
  return Arena::measure([&](Arena& arena) { return Transform(arena, transform_size_); });
}

// Each transform gives one in every kOversampling samples.
Status Series::synthesise(Span<const Coefficients> bins, Fourier& fourier, Arena scratch) {
  const Transform transform(scratch, transform_size_);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  if (bins.size() > transform_size_) return Error::kSizeMismatch;
  const auto share_at = [&](size_t sample) {
    return 0.25 + static_cast<double>(sample) / static_cast<double>(2 * samples_.size());
  };
  for (size_t offset = 0; offset < kOversampling; ++offset) {
    for (size_t channel = 0; channel < std::tuple_size_v<Coefficients>; ++channel) {
      for (size_t k = 0; k < bins.size(); ++k) {
        transform.in[k] =
            bins[k][channel] * math::phasor(static_cast<double>(k) * share_at(offset));
      }
      fourier.backward(transform.in, transform.out);
      for (size_t n = 0; n < transform_size_ / 2; ++n) {
        samples_[kOversampling * n + offset][channel] = transform.out[n].real();
      }
    }
  }
  for (size_t n = 0; n < samples_.size(); ++n) {
    const double bell = Period::bell(share_at(n));
    for (double& value : samples_[n]) value /= bell;
  }
  return Ok{};
}

Status Series::add_samples(const mbhb::Sampling& sampling, const mbhb::Channels& channels) const {
  const Result<size_t> channel_count = mbhb::channel_count(sampling, channels);
  KNELL_TRY(channel_count);
  if (!(sampling.step_s > 0) || sampling.count == 0) return Error::kInvalidArgument;
  const double nyquist_hz = 1 / (2 * sampling.step_s);
  const Filter filter = highest_hz_ <= 0.9 * nyquist_hz
                            ? Filter(highest_hz_, 1 / step_s_ - highest_hz_, step_s_)
                            : Filter(0.9 * nyquist_hz, nyquist_hz, step_s_);
  const auto place_of = [&](size_t n) {
    return (sampling.start_s - start_s_ + static_cast<double>(n) * sampling.step_s) / step_s_;
  };
  const double last_place = place_of(sampling.count - 1) + filter.reach_steps();
  if (!(place_of(0) >= filter.reach_steps() && last_place < static_cast<double>(samples_.size()))) {
    return Error::kOutOfRange;
  }

  for (size_t n = 0; n < sampling.count; ++n) {
    const Vector3 michelsons = filter.at(samples_, place_of(n));
    for (size_t c = 0; c < *channel_count; ++c) {
      channels[c][n] += *channel_count == 3
                            ? michelsons[c]
                            : detector::dot(detector::kOrthogonalChannels[c], michelsons);
    }
  }
  return Ok{};
}

/// With two or more steps in half a cycle of any bin and any binary.
Result<size_t> Series::quadrature_steps(const Bins& bins) const {
  const double cycles =
      std::max(static_cast<double>(bins.first_bin + bins.count), highest_hz_ * bins.duration_s);
  if (!(4 * cycles <= mbhb::kMaxSimulatedSamples)) return Error::kOutOfRange;
  return std::bit_ceil(static_cast<size_t>(4 * cycles));
}

Result<size_t> Series::spectrum_scratch_size(const Bins& bins) const {
  const Result<size_t> steps = quadrature_steps(bins);
  KNELL_TRY(steps);
  return Arena::measure([&](Arena& arena) { return SpectrumScratch(arena, *steps); });
}

// The trapezium rule. Its error comes from the two ends alone.
Status Series::add_spectrum(const Bins& bins, Fourier& fourier, Arena scratch,
                            Span<Complex> a_per_hz, Span<Complex> e_per_hz) const {
  if (a_per_hz.size() != bins.count || e_per_hz.size() != bins.count) return Error::kSizeMismatch;
  const Result<size_t> steps = quadrature_steps(bins);
  KNELL_TRY(steps);
  const auto [series, transform] = SpectrumScratch(scratch, *steps);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  const double step_s = bins.duration_s / static_cast<double>(*steps);
  KNELL_TRY(add_samples({bins.start_s, step_s, *steps + 1}, {series[0], series[1]}));

  const double cycles_per_bin = (bins.time_origin_s - bins.start_s) / bins.duration_s;
  const std::array spectra = {a_per_hz, e_per_hz};
  for (size_t channel = 0; channel < spectra.size(); ++channel) {
    copy(series[channel].first(*steps), transform.in);
    transform.in[0] = (series[channel].front() + series[channel].back()) / 2;
    fourier.forward(transform.in, transform.out);
    for (size_t i = 0; i < bins.count; ++i) {
      const size_t bin = bins.first_bin + i;
      const Complex shift = math::phasor(static_cast<double>(bin) * cycles_per_bin);
      spectra[channel][i] += step_s * shift * transform.out[bin];
    }
  }
  return Ok{};
}

}  // namespace knell::galaxy
