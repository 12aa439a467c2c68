#include "lib/sampler/evidence.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::sampler {
namespace {

/// Writes each term of the bridge equation at a trial ln Z, laid out like `jumps`.
void compute_terms(Rows<const double> jumps, double log_evidence, Rows<double> terms) {
  for (size_t i = 0; i < jumps.count(); ++i) {
    terms[i][kCurrentLogWeight] = jumps[i][kCurrentLogWeight] - log_evidence;
    terms[i][kProposedLogWeight] = log_evidence - jumps[i][kProposedLogWeight];
  }
  math::exp(terms.flat(), terms.flat());
  for (double& term : terms.flat()) term = 1 / (1 + term);
}

double column_sum(Rows<const double> terms, JumpColumn column) {
  double total = 0;
  for (size_t i = 0; i < terms.count(); ++i) total += terms[i][column];
  return total;
}

/// The standard error of ln Z: the scatter of the equation's imbalance over its slope.
double log_error(Rows<const double> terms, size_t chains) {
  double slope = 0;
  for (const double term : terms.flat()) slope += term * (1 - term);
  double variance = 0;
  for (size_t chain = 0; chain < chains; ++chain) {
    double imbalance = 0;
    for (size_t i = chain; i < terms.count(); i += chains) {
      imbalance += terms[i][kProposedLogWeight] - terms[i][kCurrentLogWeight];
    }
    variance += imbalance * imbalance;
  }
  return slope > 0 ? std::sqrt(variance) / slope : math::kInfinity;
}

double mean_acceptance(Rows<const double> jumps, Span<double> scratch) {
  const Span<double> chances = scratch.first(jumps.count());
  for (size_t i = 0; i < jumps.count(); ++i) {
    chances[i] = std::min(0.0, jumps[i][kProposedLogWeight] - jumps[i][kCurrentLogWeight]);
  }
  math::exp(chances, chances);
  return math::mean(chances);
}

}  // namespace

Evidence bridge_evidence(const Trace& jumps, double log_guess, Span<double> scratch) {
  constexpr int kMaxIterations = 200;
  const Rows<const double> rows = jumps.rows();
  const Rows<double> terms(scratch.data(), rows.count(), kJumpColumnCount);
  Evidence evidence = {log_guess, math::kInfinity, mean_acceptance(rows, scratch)};
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    compute_terms(rows, evidence.log_value, terms);
    const double ratio =
        column_sum(terms, kProposedLogWeight) / column_sum(terms, kCurrentLogWeight);
    if (!(ratio > 0) || !std::isfinite(ratio)) break;
    // Meng and Wong's fixed-point step. Where the overlap is poor it overshoots twofold, so it is
    // damped.
    evidence.log_value += 0.7 * math::log(ratio);
    if (std::abs(ratio - 1) < 1e-5) {
      evidence.log_error = log_error(terms, jumps.chains());
      break;
    }
  }
  return evidence;
}

}  // namespace knell::sampler
