#include "capi/io/postmerger_checks.hpp"

#include <absl/strings/str_format.h>

#include <cmath>
#include <numeric>

#include "capi/kiss_fourier.hpp"
#include "lib/detector/conditioning.hpp"
#include "lib/detector/noise.hpp"
#include "lib/postmerger/merger_time.hpp"
#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using capi::length_of;
using capi::require;
using postmerger::kMinUntaperedS;

namespace {

/// A Gaussian with no upper bound is taken to end this many standard deviations out.
constexpr double kGaussianReach = 5;

/// The residual's power over the noise's. The model leaves about 1.05 of a simulation at SNR 50.
constexpr double kSuspectResidual = 1.2;
constexpr double kWrongResidual = 2;
constexpr double kResidualSigmas = 5;

/// Whitening carries up to about a third of this share of the inspiral's squared SNR into a fit.
constexpr double kInspiralLeakage = 0.01;

/// A part of the signal with this squared SNR can move a parameter by a standard deviation.
constexpr double kNoticeablePower = 1;

/// Far from any remnant's, and from the same values in kHz or with no logarithm.
constexpr double kLowestFrequencyHz = 10;
constexpr double kLargestLog10Amplitude = -10;

/// Below this ln B, the spectrum's peak may be the noise's.
constexpr double kClearLogBayesFactor = 5;
/// Drift alone can put the spectrum's peak outside a narrower prior of f_peak.
constexpr double kWidePriorHz = 300;
constexpr double kOutsideShare = 0.95;

double top_of(const knell_prior& prior) {
  return std::isfinite(prior.maximum) ? prior.maximum : prior.mean + kGaussianReach * prior.sigma;
}

double share_after(double time_s, const BestFit& fit) {
  const Rows<const double> samples(fit.waveform.data(), fit.waveform.size() / 2, 2);
  double total = 0;
  double late = 0;
  for (size_t n = 0; n < samples.count(); ++n) {
    const double power = math::square(samples[n][0]) + math::square(samples[n][1]);
    total += power;
    if (static_cast<double>(n) > time_s * fit.sample_rate_hz) late += power;
  }
  return total > 0 ? late / total : 0;
}

/// The whitened data's (d|d) at each sample of the segment. Their sum is the detector's (d|d).
std::vector<double> power_in_time(const Network& network, int64_t detector) {
  const std::vector<double> psd = network.psd_per_hz(detector);
  const std::vector<double> data = network.spectrum_per_hz(detector);
  std::vector<Complex> whitened(network.band.sample_count);
  const double scale = 4 / (network.options.duration_s * static_cast<double>(whitened.size()));
  for (size_t i = 0; i < psd.size(); ++i) {
    whitened[i] = Complex(data[2 * i], data[2 * i + 1]) * std::sqrt(scale / psd[i]);
  }
  std::vector<Complex> series(whitened.size());
  KissFourier().backward(whitened, absl::MakeSpan(series));
  std::vector<double> power(series.size());
  for (size_t n = 0; n < power.size(); ++n) power[n] = std::norm(series[n]);
  return power;
}

Power power_before_merger(const Network& network) {
  Power before;
  for (int64_t d = 0; d < length_of(network.names); ++d) {
    const std::vector<double> power = power_in_time(network, d);
    const double arrival = 0.5 + network.response(d).delay_s / network.options.duration_s;
    const double share = std::clamp(arrival, 0.0, 1.0);
    const auto count = static_cast<std::ptrdiff_t>(share * static_cast<double>(power.size()));
    before.value += std::accumulate(power.begin(), power.begin() + count, 0.0);
    before.degrees_of_freedom += share * static_cast<double>(2 * network.band.bin_count);
  }
  return before;
}

bool is_suspect(const Power& power) {
  return power.over_noise() >= kSuspectResidual &&
         power.excess() >= kResidualSigmas * std::sqrt(2 * power.degrees_of_freedom);
}

/// Which is louder than its remnant, and than any error of the noise curves.
bool has_inspiral(const Power& before, const Power& residual_after, const BestFit& fit) {
  return is_suspect(before) && before.excess() > 2 * fit.log_likelihood_ratio &&
         before.over_noise() > kSuspectResidual * residual_after.over_noise();
}

void check_inspiral(const Power& before, const BestFit& fit, std::vector<std::string>& advisories) {
  const std::string finding = absl::StrFormat(
      "before the merger, the segment holds an inspiral or a glitch with an SNR of %.0f",
      std::sqrt(before.excess()));
  const bool may_be_leakage = 2 * fit.log_likelihood_ratio < kInspiralLeakage * before.excess();
  require(!may_be_leakage || fit.log_bayes_factor < kClearLogBayesFactor, finding,
          ", whose leakage could be all of the signal that the fit found; subtract it from the "
          "strain");
  advisories.push_back(finding +
                       ". The model lacks it, and a little of it leaks into the fit, which can "
                       "raise the Bayes factor and move the parameters; best subtract it");
}

void check_residual(const Power& residual, const BestFit& fit,
                    std::vector<std::string>& advisories) {
  if (!is_suspect(residual)) return;
  const double signal_power = 2 * fit.log_likelihood_ratio;
  const double ratio = residual.over_noise();
  const std::string finding = absl::StrFormat(
      "less the best fit, the data have %.3g times the power that their noise curves predict",
      ratio);
  // What the model misses of a loud signal is less than what it finds.
  require(ratio < kWrongResidual || residual.excess() < signal_power, finding,
          ", so noise would pass for a signal. Unless the segment has a glitch, give each detector "
          "1 s of strain or more, or a psd_file or asd_file that was measured from its strain; or "
          "widen the priors if they miss a loud signal");
  advisories.push_back(finding +
                       ": the model misses part of the signal, or the curves are too low and the "
                       "Bayes factor too high");
}

}  // namespace

Coverage::Coverage(const Network& network)
    : degrees_of_freedom(
          static_cast<double>(2 * network.band.bin_count * length_of(network.names))),
      before_merger(power_before_merger(network)) {
  const knell_network_options& segment = network.options;
  if (segment.window == KNELL_WINDOW_NONE) return;
  const detector::Conditioning conditioning = {.roll_off_s = segment.roll_off_s};
  const double taper_start_s = segment.duration_s / 2 - conditioning.taper_s(segment.duration_s);
  for (int64_t d = 0; d < length_of(network.names); ++d) {
    const double arrival_s = network.response(d).delay_s;
    require(std::abs(arrival_s) + kMinUntaperedS <= taper_start_s,
            absl::StrFormat("duration is %g s, which is untapered within %.1f ms of geocent_time, "
                            "but the merger reaches %s at %+.1f ms; expected a longer duration",
                            segment.duration_s, 1000 * taper_start_s, network.names[d],
                            1000 * arrival_s));
    untapered_s = std::min(untapered_s, taper_start_s - arrival_s);
  }
}

void limit_frequencies(const CaseTable& prior, double sample_rate_hz, Span<Parameter> parameters) {
  const double nyquist_hz = sample_rate_hz / 2;
  for (size_t k = postmerger::kFrequency; k < parameters.size(); k += postmerger::kFieldCount) {
    const std::string& name = parameters[k].name;
    knell_prior& range = parameters[k].prior;
    const double top_hz = top_of(range);
    if (top_hz <= nyquist_hz) continue;
    require(!prior.has(name), prior.where(name), " reaches ", top_hz,
            " Hz; expected a maximum of at most the data's Nyquist frequency, ", nyquist_hz, " Hz");
    const double needed_hz = range.kind == KNELL_PRIOR_NORMAL ? range.mean : range.minimum;
    require(needed_hz < nyquist_hz, prior.where(), ": ", name,
            " is expected above the data's Nyquist frequency of ", nyquist_hz,
            " Hz; use data with a higher sample rate, or leave it out of source.oscillators");
    range.maximum = nyquist_hz;
  }
}

void check_units(const CaseTable& prior, Span<const Parameter> parameters) {
  for (size_t first = 0; first < postmerger::oscillator_part(parameters).size();
       first += postmerger::kFieldCount) {
    const Parameter& frequency = parameters[first + postmerger::kFrequency];
    require(top_of(frequency.prior) >= kLowestFrequencyHz, prior.where(frequency.name),
            " reaches only ", top_of(frequency.prior), "; expected Hz");
    const auto& [name, amplitude] = parameters[first + postmerger::kLog10Amplitude];
    const double low = amplitude.kind == KNELL_PRIOR_NORMAL ? amplitude.mean : amplitude.minimum;
    require(low <= kLargestLog10Amplitude, prior.where(name), " is around ", low,
            "; expected the logarithm of a strain, such as -21");
  }
}

std::vector<std::string> check_fit(const Coverage& coverage, const BestFit& fit) {
  std::vector<std::string> advisories;
  const Power& before = coverage.before_merger;
  const Power whole = {fit.data_power - 2 * fit.log_likelihood_ratio, coverage.degrees_of_freedom};
  const Power after = {whole.value - before.value,
                       whole.degrees_of_freedom - before.degrees_of_freedom};
  const bool follows_inspiral = has_inspiral(before, after, fit);
  if (follows_inspiral) check_inspiral(before, fit, advisories);
  check_residual(follows_inspiral ? after : whole, fit, advisories);
  const double late_power =
      2 * fit.log_likelihood_ratio * share_after(coverage.untapered_s + fit.lead_s, fit);
  if (late_power > kNoticeablePower) {
    advisories.push_back(absl::StrFormat(
        "the signal still has an SNR of about %.1f where the segment ends, %.0f ms after the "
        "merger, so its damping times come out too short; raise data.duration",
        std::sqrt(late_power), 1000 * coverage.untapered_s));
  }
  return advisories;
}

void check_peak(const Posterior& posterior, std::vector<std::string>& advisories) {
  const auto* peak = std::ranges::find(posterior.parameters, "f_peak", &Parameter::name);
  if (peak == posterior.parameters.end() || posterior.log_bayes_factor < kClearLogBayesFactor) {
    return;
  }
  const knell_prior& range = peak->prior;
  if (range.maximum - range.minimum < kWidePriorHz) return;
  double outside = 0;
  for (size_t i = 0; i < posterior.table.count(); ++i) {
    const double spectral_peak_hz = posterior.derived(i).front();
    if (spectral_peak_hz < range.minimum || spectral_peak_hz > range.maximum) ++outside;
  }
  if (outside < kOutsideShare * static_cast<double>(posterior.table.count())) return;
  advisories.push_back(absl::StrFormat(
      "spectral_peak is outside the prior of f_peak, %.0f to %.0f Hz, so the oscillator 'peak' may "
      "not be the main peak; check the masses and lambda_tilde, or widen prior.f_peak",
      range.minimum, range.maximum));
}

}  // namespace knell::io
