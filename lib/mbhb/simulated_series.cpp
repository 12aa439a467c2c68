#include "lib/mbhb/simulated_series.hpp"

#include <cmath>

#include "lib/detector/band.hpp"
#include "lib/mbhb/simulation.hpp"

namespace knell::mbhb {
namespace {

using detector::Band;
using detector::kOrthogonalChannels;

/// No taper is put where frequency times time to merger is less, so t(f) has a meaning there.
constexpr double kFewestCycles = 40;

/// In periods of the peak frequency. The model's sharp end at M f = 0.2 rings for long.
constexpr double kRingingPeriods = 2000;

/// A smooth step in frequency: the normal distribution function.
struct Taper {
  static constexpr double kReachSigmas = 5;

  [[nodiscard]] double at(double f) const { return math::normal_cdf((f - centre_hz) / sigma_hz); }
  /// Where it has fallen to 3e-7.
  [[nodiscard]] double foot_hz() const { return centre_hz - kReachSigmas * sigma_hz; }
  /// How far it smears a signal in time.
  [[nodiscard]] double smear_s() const {
    return kReachSigmas / (math::kTwoPi * std::abs(sigma_hz));
  }

  double centre_hz;
  double sigma_hz;  ///< Negative if it keeps the frequencies below it.
};

constexpr Taper kNoTaper = {-math::kInfinity, 1};

Taper anti_alias(double step_s) { return {0.95 / (2 * step_s), -0.01 / (2 * step_s)}; }

/// The inspiral's t(f) - t_c, for a point that is in the domain.
class Chirp {
 public:
  Chirp(const Point& point, double peak_hz) : point_(point), peak_hz_(peak_hz) {}

  [[nodiscard]] double time_s(double frequency_hz) const {
    Carrier carrier{};
    return phenomd(point_, {&frequency_hz, 1}, {&carrier, 1}).ok() ? carrier.time_s : 0;
  }

  /// The frequency at this time from the merger, or where kFewestCycles are left if that is lower.
  [[nodiscard]] double frequency_hz(double at_s) const {
    double low = 1e-6 * peak_hz_;
    double high = peak_hz_;
    for (int i = 0; i < 40; ++i) {
      const double middle = std::sqrt(low * high);
      (time_s(middle) < std::min(at_s, -kFewestCycles / middle) ? low : high) = middle;
    }
    return low;
  }

  /// Keeps all that comes after (side 1) or before (side -1) this frequency passes.
  ///
  /// A step of width sigma lasts sigma / (df/dt) and smears by 1 / (2 pi sigma). The two are made
  /// equal, so it stands kReachSigmas sqrt(2) away. At leading order df/dt = 3 f / (8 |t|).
  [[nodiscard]] Taper taper(double f, double side) const {
    const double sigma_hz = side * std::sqrt(3 * f / (8 * std::abs(time_s(f))) / math::kTwoPi);
    return {f - Taper::kReachSigmas * std::numbers::sqrt2 * sigma_hz, sigma_hz};
  }

 private:
  const Point& point_;
  double peak_hz_;
};

/// Every bin of a periodic series of at least this many samples, and a length that is quick.
Result<Band> long_band(const Sampling& sampling, double least_count) {
  if (!(sampling.step_s > 0 && std::isfinite(sampling.step_s + sampling.start_s)) ||
      sampling.count == 0) {
    return Error::kInvalidArgument;
  }
  if (!(least_count <= kMaxSimulatedSamples)) return Error::kOutOfRange;
  for (size_t unit = 4;; unit *= 2) {
    for (const size_t count : {4 * unit, 5 * unit, 6 * unit}) {
      if (static_cast<double>(count) >= least_count) {
        return detector::full_band({count, 1 / sampling.step_s});
      }
    }
  }
}

struct SignalPlan {
  Band band;
  Taper early = kNoTaper;
  Taper late = kNoTaper;
  bool silent = false;  ///< The signal had died away before the series began.
};

/// Times here count from the merger.
Result<SignalPlan> plan_signal(const Observatory& observatory, const Point& point,
                               const Sampling& sampling) {
  const Result<double> peak_hz = peak_frequency_hz(point);
  KNELL_TRY(peak_hz);
  const Chirp chirp(point, *peak_hz);
  const double margin_s = detector::kLongestTravelS + anti_alias(sampling.step_s).smear_s();
  const double start_s = sampling.start_s - observatory.reference_time_s - point[kCoalescenceTime];
  const double end_s = start_s + static_cast<double>(sampling.count) * sampling.step_s;

  SignalPlan plan;
  plan.early = chirp.taper(chirp.frequency_hz(start_s - margin_s), 1);
  const double onset_s = chirp.time_s(plan.early.foot_hz()) - plan.early.smear_s() - margin_s;
  double silence_s = kRingingPeriods / *peak_hz + margin_s;
  if (end_s + margin_s < chirp.time_s(chirp.frequency_hz(0))) {
    plan.late = chirp.taper(chirp.frequency_hz(end_s + margin_s), -1);
    silence_s = chirp.time_s(plan.late.foot_hz()) + plan.late.smear_s() + margin_s;
  }
  plan.silent = start_s > silence_s;

  // What lies before the series wraps round to after it, and the other way about.
  const double period_s = std::max({end_s - onset_s, silence_s - start_s, end_s - start_s});
  const Result<Band> band = long_band(sampling, plan.silent ? 0 : period_s / sampling.step_s);
  KNELL_TRY(band);
  plan.band = *band;
  return plan;
}

Result<Band> noise_band(const Sampling& sampling) {
  return long_band(sampling, 1.5 * static_cast<double>(sampling.count));
}

struct Scratch {
  Scratch(const Band& band, Arena& arena)
      : spectrum_per_hz(arena.take<Complex>(band.bin_count())), buffers(band, arena) {}

  Span<Complex> spectrum_per_hz;
  detector::TransformBuffers buffers;
};

struct NoiseScratch : Scratch {
  NoiseScratch(const Band& band, size_t count, Arena& arena)
      : Scratch(band, arena), series(arena.take<double>(count)) {}

  Span<double> series;
};

}  // namespace

Result<size_t> channel_count(const Sampling& sampling, const Channels& channels) {
  const size_t count = channels[2].empty() ? 2 : 3;
  for (size_t channel = 0; channel < count; ++channel) {
    if (channels[channel].size() != sampling.count) return Error::kSizeMismatch;
  }
  return count;
}

Result<size_t> signal_series_scratch_size(const Observatory& observatory, const Point& point,
                                          const Sampling& sampling) {
  const Result<SignalPlan> plan = plan_signal(observatory, point, sampling);
  KNELL_TRY(plan);
  return Arena::measure([&](Arena& arena) { return Scratch(plan->band, arena); });
}

Status signal_series(const Observatory& observatory, const Point& point, const Sampling& sampling,
                     Fourier& fourier, Arena scratch, const Channels& channels) {
  const Result<size_t> count = channel_count(sampling, channels);
  KNELL_TRY(count);
  const Result<SignalPlan> plan = plan_signal(observatory, point, sampling);
  KNELL_TRY(plan);
  const Band& band = plan->band;
  const Scratch arrays(band, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  if (plan->silent) {
    for (const Span<double> channel : channels) fill(channel, 0.0);
    return Ok{};
  }

  Observatory from_start = observatory;
  from_start.time_origin_s = sampling.start_s;
  from_start.earliest_time_s = -math::kInfinity;
  const Taper low_pass = anti_alias(sampling.step_s);
  for (size_t channel = 0; channel < *count; ++channel) {
    detector::Vector3 michelson{};
    michelson[channel] = 1;
    KNELL_TRY(channel_spectrum(from_start, point,
                               *count == 3 ? michelson : kOrthogonalChannels[channel],
                               band.duration_s(), band.first_bin, arrays.spectrum_per_hz));
    for (size_t i = 0; i < band.bin_count(); ++i) {
      const double f = band.frequency_hz(i);
      arrays.spectrum_per_hz[i] *= plan->early.at(f) * plan->late.at(f) * low_pass.at(f);
    }
    arrays.buffers.to_series(band, arrays.spectrum_per_hz, fourier, channels[channel]);
  }
  return Ok{};
}

Result<size_t> noise_series_scratch_size(const Sampling& sampling) {
  const Result<Band> band = noise_band(sampling);
  KNELL_TRY(band);
  return Arena::measure([&](Arena& arena) { return NoiseScratch(*band, sampling.count, arena); });
}

Status add_series_noise(const detector::TdiNoise& noise, const Sampling& sampling,
                        std::uint64_t seed, Fourier& fourier, Arena scratch,
                        const Channels& channels) {
  KNELL_TRY(noise.validate());
  const Result<size_t> count = channel_count(sampling, channels);
  KNELL_TRY(count);
  const Result<Band> band = noise_band(sampling);
  KNELL_TRY(band);
  const NoiseScratch arrays(*band, sampling.count, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  // The noises of A, E and T are independent. Those of X, Y and Z are mixed from them.
  for (size_t source = 0; source < *count; ++source) {
    Random random({seed}, Purpose::kDetectorNoise, source);
    for (size_t i = 0; i < band->bin_count(); ++i) {
      const double f = band->frequency_hz(i);
      const double psd = source == 2 ? noise.psd_t(f) : noise.covers(f) ? noise.psd_ae(f) : 0;
      arrays.spectrum_per_hz[i] = detector::draw_noise_bin(psd, band->duration_s(), random);
    }
    arrays.buffers.to_series(*band, arrays.spectrum_per_hz, fourier, arrays.series);
    detector::Vector3 shares{};
    shares[source] = 1;
    if (*count == 3) shares = kOrthogonalChannels[source];
    for (size_t channel = 0; channel < *count; ++channel) {
      for (size_t n = 0; n < sampling.count; ++n) {
        channels[channel][n] += shares[channel] * arrays.series[n];
      }
    }
  }
  return Ok{};
}

}  // namespace knell::mbhb
