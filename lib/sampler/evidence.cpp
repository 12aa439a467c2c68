#include "lib/sampler/evidence.hpp"

#include <cmath>
#include <utility>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::sampler {
namespace {

/// Writes each term of the bridge equation at a trial ln Z, laid out like `jumps`.
void compute_terms(Rows<const double> jumps, double worth, double log_evidence,
                   Rows<double> terms) {
  for (size_t i = 0; i < jumps.count(); ++i) {
    terms[i][kCurrentLogWeight] = jumps[i][kCurrentLogWeight] - log_evidence;
    terms[i][kStateShare] = 0;
    terms[i][kProposedLogWeight] = log_evidence - jumps[i][kProposedLogWeight];
  }
  math::exp(terms.flat(), terms.flat());
  for (size_t i = 0; i < jumps.count(); ++i) {
    terms[i][kCurrentLogWeight] = 1 / (terms[i][kCurrentLogWeight] + worth);
    terms[i][kProposedLogWeight] = 1 / (1 + worth * terms[i][kProposedLogWeight]);
    terms[i][kStateShare] = jumps[i][kStateShare];
  }
}

/// The proposals' side of the equation, and the chain states'.
std::pair<double, double> sum_sides(Rows<const double> terms) {
  std::pair<double, double> sides;
  for (size_t i = 0; i < terms.count(); ++i) {
    sides.first += terms[i][kProposedLogWeight];
    sides.second += terms[i][kStateShare] * terms[i][kCurrentLogWeight];
  }
  return sides;
}

/// The standard error of ln Z: the scatter of the equation's imbalance over its slope.
double log_error(Rows<const double> terms, double worth, size_t chains) {
  double slope = 0;
  for (size_t i = 0; i < terms.count(); ++i) {
    const double state_term = terms[i][kCurrentLogWeight];
    slope += terms[i][kStateShare] * state_term * (1 - worth * state_term);
    slope += terms[i][kProposedLogWeight] * (1 - terms[i][kProposedLogWeight]);
  }
  const double mean_term = sum_sides(terms).first / static_cast<double>(terms.count());
  double variance = 0;
  for (size_t chain = 0; chain < chains; ++chain) {
    double imbalance = 0;
    for (size_t i = chain; i < terms.count(); i += chains) {
      imbalance += terms[i][kProposedLogWeight] - mean_term;
      imbalance -= terms[i][kStateShare] * (terms[i][kCurrentLogWeight] - mean_term);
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

Evidence solve_bridge(Rows<const double> rows, size_t chains, double proposal_worth,
                      Span<double> scratch) {
  constexpr int kMaxIterations = 200;
  const Rows<double> terms(scratch.data(), rows.count(), kJumpColumnCount);
  double log_guess = -math::kInfinity;
  for (size_t i = 0; i < rows.count(); ++i)
    log_guess = std::max(log_guess, rows[i][kProposedLogWeight]);
  Evidence evidence = {log_guess, math::kInfinity, mean_acceptance(rows, scratch)};
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    compute_terms(rows, proposal_worth, evidence.log_value, terms);
    const auto [proposals, states] = sum_sides(terms);
    const double ratio = proposals / states;
    if (!(ratio > 0) || !std::isfinite(ratio)) break;
    // Meng and Wong's fixed-point step. Where the overlap is poor it overshoots twofold, so it is
    // damped.
    evidence.log_value += 0.7 * math::log(ratio);
    if (std::abs(ratio - 1) < 1e-5) {
      evidence.log_error = log_error(terms, proposal_worth, chains);
      break;
    }
  }
  return evidence;
}

}  // namespace

Evidence bridge_evidence(const Trace& jumps, double proposal_worth, Span<double> scratch) {
  return solve_bridge(jumps.rows(), jumps.chains(), proposal_worth, scratch);
}

double evidence_drift(const Trace& jumps, double proposal_worth, Span<double> scratch) {
  const size_t half = jumps.size() / 2 * jumps.chains();
  if (half == 0) return 0;
  const auto solve_from = [&](size_t first) {
    return solve_bridge(jumps.rows().slice(first, half), jumps.chains(), proposal_worth, scratch);
  };
  const Evidence older = solve_from(0);
  const Evidence newer = solve_from(jumps.rows().count() - half);
  return std::abs(newer.log_value - older.log_value) /
         std::sqrt(math::square(older.log_error) + math::square(newer.log_error));
}

}  // namespace knell::sampler
