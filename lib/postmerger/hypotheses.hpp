#pragma once

// Which oscillators the data hold. Beforehand, noise alone has the probability 1/2, and all the
// other subsets share the rest equally.

#include <limits>

#include "lib/postmerger/subset_evidence.hpp"

namespace knell::postmerger {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// That the oscillators which are present are one of some group of subsets.
struct Hypothesis {
  double log_bayes_factor = kUnknown;
  double log_error = kUnknown;
  double log_limit = math::kInfinity;  ///< Above ln B, at 99% or more.
  double probability = kUnknown;
  double probability_error = kUnknown;
  /// That the *detectable* oscillators are one of that group.
  double detectable_probability = kUnknown;
};

/// Just these oscillators, against noise alone.
Hypothesis weigh_subset(const SubsetEvidence& evidence, Subset subset);

/// Any so many oscillators, against noise alone. B is the mean of those subsets'.
Hypothesis weigh_count(const SubsetEvidence& evidence, size_t count);

/// The subsets with this oscillator. B is their sum over that of those without it.
Hypothesis weigh_oscillator(const SubsetEvidence& evidence, size_t oscillator);

}  // namespace knell::postmerger
