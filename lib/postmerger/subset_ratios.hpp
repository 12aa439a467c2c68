#pragma once

// The evidence for subsets of a fit's oscillators, from that fit's own draws.
//
// Let S be a subset and R the rest. For any g whose mean over R's prior is 1,
//
//   B_S / B = posterior mean of  g L(S alone) / L                     (Gelfand and Dey 1994).
//
// Here g is zero unless every oscillator of R is *quiet*, with an SNR below 1, which keeps the
// ratio of likelihoods near 1. It is the SNR that counts, so an oscillator may be quiet by its
// amplitude, by a short damping time or by lying outside the band.

#include "lib/math/prior.hpp"
#include "lib/postmerger/likelihood.hpp"
#include "lib/postmerger/subset.hpp"

namespace knell::postmerger {

/// An oscillator is *detectable* if it has this optimal SNR by itself.
inline constexpr double kDetectableSnr = 3;

/// A converged fit's draws: snapshots of parallel chains, one after another.
struct ChainDraws {
  Rows<const double> points;
  Span<const double> log_likelihoods;
  size_t chain_count = 0;
  size_t wanted_draws = 0;  ///< So many are used, or four snapshots if that is more.
  double effective_draws = 0;
};

/// A subset's Bayes factor over the whole fit's.
struct SubsetRatio {
  double value = 0;
  /// Both are infinite if the priors do not let the other oscillators be quiet.
  double error = math::kInfinity;
  double limit = math::kInfinity;  ///< An upper limit, at 99% or more.
  /// The share of the subset's posterior in which just these oscillators are detectable.
  PerSubset<double> detectable{};
};

size_t subset_ratios_scratch_size(const Likelihood& likelihood, const ChainDraws& draws,
                                  size_t worker_count);

/// Writes the ratio of each subset that is not empty.
Status find_subset_ratios(const Likelihood& likelihood, Span<const Prior> priors,
                          const ChainDraws& draws, std::uint64_t seed, Executor& executor,
                          Arena scratch, PerSubset<SubsetRatio>& ratios);

}  // namespace knell::postmerger
