#pragma once

// The P-P test (Cook, Gelman and Rubin 2006): if sources are drawn from the prior and their
// posteriors are right, the posterior mass below each true value, its rank, is uniform on [0, 1].

#include "lib/base/span.hpp"

namespace knell::math {

/// The largest gap between the distribution of ranks in ascending order and the uniform one.
double kolmogorov_distance(Span<const double> sorted_ranks);

/// The chance of at least that distance among `count` uniform ranks. It is good to 0.003 for 10
/// ranks, and to 0.0003 for 100.
double kolmogorov_p_value(double distance, size_t count);

/// Fisher's combination of independent p-values.
double combined_p_value(Span<const double> p_values);

/// The fewest successes k in `count` trials for which P(successes <= k) reaches `level`.
size_t binomial_quantile(double level, size_t count, double success_probability);

}  // namespace knell::math
