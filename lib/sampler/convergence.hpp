#pragma once

#include "lib/sampler/trace.hpp"

namespace knell::sampler {

/// The worst of a trace's quantities, judged by the scatter between its chains. Unlike an
/// autocorrelation time, that scatter also shows chains that are stuck in different modes.
struct Mixing {
  /// chains x (variance of the draws) / (variance of the chains' means), at most the draw count.
  /// Values are clipped to their central 90%, so that this describes the quantiles that users
  /// quote, and one chain in a far and negligible mode does not decide it.
  double effective_draws = 0;
  /// The mean change from the first half of a chain to its second half, in standard errors.
  double drift = 0;
};

/// The trace needs two snapshots or more.
Mixing measure_mixing(const Trace& trace);

/// The largest correlation between a column of `before` and the same column of `after`.
double largest_correlation(Rows<const double> before, Rows<const double> after);

}  // namespace knell::sampler
