#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/math/fourier.hpp"

namespace knell::math {

/// The inverse of a symmetric positive definite Toeplitz matrix, such as the covariance of
/// stationary noise. For the order n, it takes n^2 steps to find and four FFTs to apply.
class ToeplitzInverse {
 public:
  /// `transform_size` is at least twice the order.
  ToeplitzInverse(Arena& arena, size_t transform_size);

  /// kInvalidArgument unless the matrix with this first row is positive definite.
  Status invert(Span<const double> first_row, Fourier& fourier);

  /// x, whose size is the order, becomes the inverse times x.
  void apply(Span<double> x, Fourier& fourier) const;

 private:
  Span<double> predictor_;
  Span<Complex> generators_;  ///< The transform of a + i b; see `apply`.
  Span<Complex> samples_;
  Span<Complex> bins_;
  double error_variance_ = 0;
};

}  // namespace knell::math
