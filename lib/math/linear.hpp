#pragma once

// Small dense algebra in double precision.

#include "lib/base/result.hpp"
#include "lib/base/span.hpp"

namespace knell::math {

/// Up to this order Eigen neither allocates nor lets the cache size order its sums.
inline constexpr size_t kMaxMatrixOrder = 128;

/// The mean and covariance of points with weights of any positive sum. Points of weight 0 are
/// skipped.
void weighted_moments(Rows<const double> points, Span<const double> weights, Span<double> mean,
                      Rows<double> covariance);

/// Replaces a symmetric matrix by its lower Cholesky factor L, with zeros above the diagonal.
Status cholesky_in_place(Rows<double> matrix);

/// x becomes L^-1 x.
void solve_lower(Rows<const double> lower, Span<double> x);

/// x becomes L x.
void multiply_lower(Rows<const double> lower, Span<double> x);

double log_determinant_lower(Rows<const double> lower);

}  // namespace knell::math
