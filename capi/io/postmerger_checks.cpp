#include "capi/io/postmerger_checks.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "lib/detector/conditioning.hpp"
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

/// The data less the best fit.
struct Residual {
  double power = 0;
  double degrees_of_freedom = 0;

  [[nodiscard]] double over_noise() const { return power / degrees_of_freedom; }
  [[nodiscard]] double excess() const { return power - degrees_of_freedom; }
  [[nodiscard]] bool is_suspect() const {
    return over_noise() >= kSuspectResidual &&
           excess() >= kResidualSigmas * std::sqrt(2 * degrees_of_freedom);
  }
};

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

void check_residual(const Residual& residual, const BestFit& fit,
                    std::vector<std::string>& advisories) {
  if (!residual.is_suspect()) return;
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

Coverage::Coverage(const Network& network, const knell_gate& gate)
    : degrees_of_freedom(gate.degrees_of_freedom),
      inspiral_power(gate.is_applied != 0 ? 0 : math::square(gate.inspiral_snr)) {
  const knell_network_options& segment = network.options;
  const bool is_periodic = segment.window == KNELL_WINDOW_NONE;
  if (is_periodic && gate.is_applied == 0) return;
  const detector::Conditioning conditioning = {.roll_off_s = segment.roll_off_s};
  const double taper_s = is_periodic ? 0 : conditioning.taper_s(segment.duration_s);
  const double taper_start_s = segment.duration_s / 2 - taper_s;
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
  const double unexplained =
      fit.data_power - 2 * fit.log_likelihood_ratio - coverage.inspiral_power;
  check_residual({unexplained, coverage.degrees_of_freedom}, fit, advisories);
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
