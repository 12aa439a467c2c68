#pragma once

// Sums here run in index order, so their bits are fixed.

#include "lib/base/span.hpp"

namespace knell::math {

double sum(Span<const double> values);
double mean(Span<const double> values);

/// The unbiased sample variance.
double variance(Span<const double> values);

/// Pearson's correlation, or 0 if either series is constant.
double correlation(Span<const double> a, Span<const double> b);

/// Turns log weights into weights that sum to 1, and returns the log of their former sum. If all
/// are -inf, the weights are 0 and so is that sum.
double normalise_log_weights(Span<double> weights);

/// Kish's (sum w)^2 / sum w^2.
double effective_sample_size(Span<const double> weights);

/// The quantile of values in ascending order, interpolated linearly as NumPy does.
double quantile_of_sorted(Span<const double> sorted, double level);

}  // namespace knell::math
