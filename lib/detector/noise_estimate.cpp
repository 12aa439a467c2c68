#include "lib/detector/noise_estimate.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "lib/detector/gaps.hpp"
#include "lib/detector/noise.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

/// Left out on each side of the merger. An inspiral is then below 200 Hz. Where strain is scarce,
/// it is this many periodograms' lengths, which at the shortest leaves an inspiral below 300 Hz.
constexpr double kSignalReachS = 0.5;
constexpr double kSignalReachLengths = 4;

constexpr size_t kMinPeriodogramLength = 16;
constexpr size_t kLongestOverShortest = 32;

/// At this overlap, periodograms under a sin^4 window are nearly independent and waste little.
constexpr size_t kStepsInLength = 3;

/// The loudest one in this many of a frequency's periodograms may be a glitch's.
constexpr size_t kCensoredOneIn = 10;

/// Gaussian noise is this far above its mean at one frequency in a thousand. A periodogram that is
/// so at one in kGlitchOneIn has a glitch.
constexpr double kExcessPower = 7;
constexpr size_t kGlitchOneIn = 32;

/// A line that wanders, or is brief, is too rare at any one frequency for the average. It is at the
/// merger if the periodograms on both sides have this much of it, within so many bins.
constexpr double kPassingPower = 10;
constexpr size_t kPassingBins = 8;

struct Scratch {
  Scratch(const WelchPlan& plan, Arena& arena)
      : window(arena.take<double>(plan.length)),
        starts(arena.take<size_t>(plan.average_count)),
        samples(arena.take<Complex>(plan.length)),
        bins(arena.take<Complex>(plan.length)),
        powers(arena.take_rows<double>(plan.frequency_count(), plan.average_count)),
        excesses(arena.take<size_t>(plan.average_count)),
        passing(arena.take<double>(plan.frequency_count())),
        ranked(arena.take<double>(plan.average_count)) {}

  Span<double> window;
  Span<size_t> starts;
  Span<Complex> samples;
  Span<Complex> bins;
  Rows<double> powers;    ///< A row for each frequency, and a column for each periodogram.
  Span<size_t> excesses;  ///< Of each periodogram.
  Span<double> passing;   ///< The PSD of lines that pass at the merger, or 0.
  Span<double> ranked;

  [[nodiscard]] bool has_glitch(size_t periodogram) const {
    return kGlitchOneIn * excesses[periodogram] > powers.count();
  }
};

/// Calls `use` with the first sample of each stretch of `length` that has no gap and no signal.
template <class Use>
void for_each_stretch(const Surroundings& data, size_t length, Use use) {
  const auto sample_at = [&](double after_merger_s) {
    const double index = std::round((data.merger_s + after_merger_s) * data.sample_rate_hz);
    return static_cast<size_t>(std::clamp(index, 0.0, static_cast<double>(data.strain.size())));
  };
  const auto walk = [&](size_t start, size_t end) {
    for (size_t index = start; index < end; ++index) {
      if (is_gap(data.strain, index)) {
        start = index + 1;
      } else if (index + 1 == start + length) {
        use(start);
        start += length / kStepsInLength;
      }
    }
  };
  const double length_s = static_cast<double>(length) / data.sample_rate_hz;
  const double signal_s = std::min(kSignalReachS, kSignalReachLengths * length_s);
  const double left_out_s = std::max(signal_s, data.duration_s / 2);
  walk(sample_at(-kEstimateReachS), sample_at(-left_out_s));
  walk(sample_at(left_out_s), sample_at(kEstimateReachS));
}

/// sin^4, whose leakage falls as 1 / f^5, so that neither a line nor seismic noise spreads far.
/// It is scaled to make a squared transform a one-sided PSD.
void make_window(double sample_rate_hz, Span<double> window) {
  constexpr double kMeanSquare = 35.0 / 128;
  const auto length = static_cast<double>(window.size());
  const double scale = std::sqrt(2 / (kMeanSquare * length * sample_rate_hz));
  for (size_t n = 0; n < window.size(); ++n) {
    const double sine = math::sin(math::kPi * static_cast<double>(n) / length);
    window[n] = scale * math::square(math::square(sine));
  }
}

/// Two real stretches share a transform, as its real and imaginary parts.
void take_periodograms(Span<const double> strain, size_t first, size_t second, Fourier& fourier,
                       const Scratch& scratch) {
  const size_t length = scratch.window.size();
  for (size_t n = 0; n < length; ++n) {
    const Complex pair(strain[scratch.starts[first] + n], strain[scratch.starts[second] + n]);
    scratch.samples[n] = scratch.window[n] * pair;
  }
  fourier.forward(scratch.samples, scratch.bins);
  for (size_t k = 0; k < scratch.powers.count(); ++k) {
    const Complex mirrored = std::conj(scratch.bins[k == 0 ? 0 : length - k]);
    scratch.powers[k][first] = std::norm(scratch.bins[k] + mirrored) / 4;
    scratch.powers[k][second] = std::norm(scratch.bins[k] - mirrored) / 4;
  }
}

/// The unbiased estimate of an exponential distribution's mean when its largest values are known
/// only to be large. A median would have twice the variance, and miss a line that comes and goes.
double censored_mean(Span<const double> powers, Span<double> ranked) {
  const size_t trusted = powers.size() - powers.size() / kCensoredOneIn;
  copy(powers, ranked);
  std::nth_element(ranked.begin(), ranked.begin() + trusted - 1, ranked.begin() + powers.size());
  double total = 0;
  for (const double power : powers) total += std::min(power, ranked[trusted - 1]);
  return total / static_cast<double>(trusted);
}

/// Of the first `count` periodograms.
void average(const Scratch& scratch, size_t count, Span<double> psd_per_hz) {
  for (size_t k = 0; k < psd_per_hz.size(); ++k) {
    // A noise table is positive, even at a frequency that the strain lacks.
    psd_per_hz[k] = std::max(censored_mean(scratch.powers[k].first(count), scratch.ranked),
                             std::numeric_limits<double>::min());
  }
}

void count_excesses(const Scratch& scratch, Span<const double> psd_per_hz) {
  for (size_t k = 0; k < psd_per_hz.size(); ++k) {
    for (size_t i = 0; i < scratch.excesses.size(); ++i) {
      if (scratch.powers[k][i] > kExcessPower * psd_per_hz[k]) ++scratch.excesses[i];
    }
  }
}

/// `after` is the first periodogram after the merger. A signal cannot be in the one before.
void find_passing_lines(const Scratch& scratch, size_t after, Span<const double> psd_per_hz) {
  if (after == 0 || after == scratch.starts.size()) return;
  if (scratch.has_glitch(after - 1) || scratch.has_glitch(after)) return;
  const auto excess_near = [&](size_t k, size_t periodogram) {
    double largest = 0;
    const size_t end = std::min(k + kPassingBins + 1, psd_per_hz.size());
    for (size_t j = k - std::min(k, kPassingBins); j < end; ++j) {
      const double power = scratch.powers[j][periodogram];
      if (power > kPassingPower * psd_per_hz[j]) largest = std::max(largest, power);
    }
    return largest;
  };
  for (size_t k = 0; k < psd_per_hz.size(); ++k) {
    scratch.passing[k] = std::min(excess_near(k, after - 1), excess_near(k, after));
  }
}

/// Moves the periodograms with no glitch to the front, and counts them. Censored, the three that
/// one glitch touches would still raise a minute's estimate by 5%.
size_t drop_glitches(const Scratch& scratch) {
  size_t kept = 0;
  for (size_t i = 0; i < scratch.excesses.size(); ++i) {
    if (scratch.has_glitch(i)) continue;
    for (size_t k = 0; kept < i && k < scratch.powers.count(); ++k) {
      scratch.powers[k][kept] = scratch.powers[k][i];
    }
    ++kept;
  }
  return kept;
}

}  // namespace

WelchPlan plan_welch(const Surroundings& data) {
  const double about_a_second =
      std::clamp(1.5 * data.sample_rate_hz, double{kMinPeriodogramLength * kLongestOverShortest},
                 double{kMaxPeriodogramLength});
  const size_t longest = std::bit_floor(static_cast<size_t>(about_a_second));
  for (size_t length = longest;; length /= 2) {
    size_t count = 0;
    for_each_stretch(data, length, [&](size_t) { ++count; });
    if (count >= kMinAverages || length == longest / kLongestOverShortest) return {length, count};
  }
}

size_t noise_estimate_scratch_size(const WelchPlan& plan) {
  return Arena::measure([&](Arena& arena) { return Scratch(plan, arena); });
}

Status estimate_noise(const Surroundings& data, const WelchPlan& plan, Fourier& fourier,
                      Arena scratch, Span<double> psd_per_hz) {
  if (plan.average_count < kMinAverages) return Error::kOutOfRange;
  if (psd_per_hz.size() != plan.frequency_count()) return Error::kSizeMismatch;
  const Scratch arrays(plan, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  size_t count = 0;
  for_each_stretch(data, plan.length, [&](size_t start) {
    if (count < plan.average_count) arrays.starts[count] = start;
    ++count;
  });
  if (count != plan.average_count) return Error::kSizeMismatch;

  make_window(data.sample_rate_hz, arrays.window);
  for (size_t first = 0; first < count; first += 2) {
    take_periodograms(data.strain, first, std::min(first + 1, count - 1), fourier, arrays);
  }
  average(arrays, count, psd_per_hz);
  count_excesses(arrays, psd_per_hz);
  const auto is_before = [&](size_t start) {
    return static_cast<double>(start) < data.merger_s * data.sample_rate_hz;
  };
  find_passing_lines(arrays, std::ranges::count_if(arrays.starts, is_before), psd_per_hz);
  // If most have an excess, it is the noise's own.
  const size_t kept = drop_glitches(arrays);
  if (kept < count && 2 * kept > count) average(arrays, kept, psd_per_hz);
  for (size_t k = 0; k < psd_per_hz.size(); ++k) {
    psd_per_hz[k] = std::max(psd_per_hz[k], arrays.passing[k]);
  }
  return Ok{};
}

}  // namespace knell::detector
