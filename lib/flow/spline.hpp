#pragma once

// A monotonic map of one coordinate, different for each sample of a batch: a shift and a scale,
// then a rational-quadratic spline (Durkan et al. 2019) that is the identity outside [-3, 3].
//
// `shape` has kSplineShapeSize rows and one column for each sample. All zeros is the identity.
// Batches are a multiple of kWidthMultiple long.

#include "lib/base/span.hpp"

namespace knell::flow {

inline constexpr size_t kSplineBins = 8;

/// The shift, the log scale, the logits of the bins' widths and heights, and the log slopes at the
/// inner knots.
inline constexpr size_t kSplineShapeSize = 2 + 2 * kSplineBins + (kSplineBins - 1);

/// Maps x to y, and adds ln(dy/dx) to `log_jacobian`.
void spline_forward(Rows<const float> shape, Span<const float> x, Span<float> y,
                    Span<float> log_jacobian);

/// Maps y to x, and adds ln(dy/dx) to `log_jacobian`.
void spline_inverse(Rows<const float> shape, Span<const float> y, Span<float> x,
                    Span<float> log_jacobian);

/// The gradients of f(y) - ln(dy/dx), given df/dy.
void spline_backward(Rows<const float> shape, Span<const float> x, Span<const float> y_gradient,
                     Rows<float> shape_gradient, Span<float> x_gradient);

}  // namespace knell::flow
