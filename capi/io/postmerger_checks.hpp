#pragma once

// Whether a post-merger case's data, noise curves and segment suit its model.

#include <string>
#include <vector>

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"
#include "lib/math/elementary.hpp"

namespace knell::io {

/// What the detectors hold, in all.
struct Coverage {
  /// Refuses a segment that ends too soon after the merger reaches a detector.
  Coverage(const Network& network, const knell_gate& gate);

  /// Real numbers that the likelihood reads, which is also the mean of (n|n) for noise n.
  double degrees_of_freedom;
  /// The squared SNR of an inspiral that was left ungated, and is no fault of the noise curves.
  double inspiral_power;
  /// The time after the merger for which no detector's data are tapered. Infinite for periodic
  /// data with no gate.
  double untapered_s = math::kInfinity;
};

/// Ends the presets' frequency priors at the Nyquist frequency, above which an oscillator is an
/// alias of one below it. Refuses a prior of the [prior] table that reaches past it.
void limit_frequencies(const CaseTable& prior, double sample_rate_hz, Span<Parameter> parameters);

/// Refuses priors that are plainly in the wrong units: kHz, or an amplitude without its logarithm.
void check_units(const CaseTable& prior, Span<const Parameter> parameters);

/// A fit at its highest likelihood.
struct BestFit {
  double data_power;            ///< (d|d)
  double log_likelihood_ratio;  ///< Which is about half the squared SNR.
  double log_bayes_factor;
  Span<const double> waveform;  ///< The median h+ and hx at each sample from the merger on.
  double sample_rate_hz;
  double lead_s;  ///< By which the waveform starts early, if the merger time is uncertain.
};

/// Warns of what the model left unexplained. Refuses data that are far above their noise curves,
/// since the fit then takes noise for a signal.
std::vector<std::string> check_fit(const Coverage& coverage, const BestFit& fit);

/// Warns if the signal's spectrum peaks where the prior of f_peak does not reach.
void check_peak(const Posterior& posterior, std::vector<std::string>& advisories);

}  // namespace knell::io
