#include "lib/flow/spline.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/flow/spline.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

constexpr size_t kBins = flow::kSplineBins;
constexpr float kBound = 3;

/// The rows of a shape.
constexpr size_t kShiftRow = 0;
constexpr size_t kLogScaleRow = 1;
constexpr size_t kWidthRows = 2;
constexpr size_t kHeightRows = kWidthRows + kBins;
constexpr size_t kSlopeRows = kHeightRows + kBins;

/// Every log in a shape saturates here, which keeps bins wider than float's rounding. Gradients
/// pass through the limit, so that a saturated value can come back.
constexpr float kLogLimit = 5;

/// A spline's logits are its rows times this, so it learns more slowly than the shift and scale
/// and takes on only what they cannot. That overfits less.
constexpr float kLogitGain = 0.2F;

HWY_INLINE Floats clamp(Floats value, float limit) {
  return hn::Min(hn::Max(value, splat(-limit)), splat(limit));
}

HWY_INLINE Floats limited_exp(Floats value) { return hn::Exp(FloatTag(), clamp(value, kLogLimit)); }

/// The shapes of one vector of samples.
template <class T>
struct ShapeLanes {
  Rows<T> rows;
  size_t first;

  HWY_INLINE Floats operator[](size_t row) const { return load(&rows[row][first]); }
  HWY_INLINE void set(size_t row, Floats value) const { store(value, &rows[row][first]); }
  HWY_INLINE Floats logit(size_t row) const { return splat(kLogitGain) * (*this)[row]; }
  HWY_INLINE void set_logit_gradient(size_t row, Floats value) const {
    set(row, splat(kLogitGain) * value);
  }
};
using Shape = ShapeLanes<const float>;

/// The sizes of the bins along one axis.
using Sizes = std::array<Floats, kBins>;

HWY_INLINE Sizes softmax_sizes(Shape shape, size_t first_row) {
  Sizes sizes;
  Floats total = splat(0.0F);
  for (size_t k = 0; k < kBins; ++k) {
    sizes[k] = limited_exp(shape.logit(first_row + k));
    total = total + sizes[k];
  }
  const Floats scale = splat(2 * kBound) / total;
  for (Floats& size : sizes) size = size * scale;
  return sizes;
}

/// The bin that holds each sample: a box, and the spline's slopes at its two corners.
struct Bin {
  Floats index, left, width, bottom, height, left_slope, right_slope;
};

enum class Axis : bool { kInput, kOutput };

template <Axis kAxis>
HWY_INLINE Bin find_bin(Shape shape, const Sizes& widths, const Sizes& heights, Floats position) {
  const Floats zero = splat(0.0F);
  Floats left = splat(-kBound);
  Floats bottom = left;
  Bin bin = {zero, left, widths[0], bottom, heights[0], zero, shape.logit(kSlopeRows)};
  for (size_t k = 1; k < kBins; ++k) {
    left = left + widths[k - 1];
    bottom = bottom + heights[k - 1];
    const auto reached = position >= (kAxis == Axis::kInput ? left : bottom);
    const Floats next_log_slope = k + 1 < kBins ? shape.logit(kSlopeRows + k) : zero;
    bin.index = hn::IfThenElse(reached, splat(static_cast<float>(k)), bin.index);
    bin.left = hn::IfThenElse(reached, left, bin.left);
    bin.width = hn::IfThenElse(reached, widths[k], bin.width);
    bin.bottom = hn::IfThenElse(reached, bottom, bin.bottom);
    bin.height = hn::IfThenElse(reached, heights[k], bin.height);
    bin.left_slope = hn::IfThenElse(reached, bin.right_slope, bin.left_slope);
    bin.right_slope = hn::IfThenElse(reached, next_log_slope, bin.right_slope);
  }
  bin.left_slope = limited_exp(bin.left_slope);
  bin.right_slope = limited_exp(bin.right_slope);
  return bin;
}

/// Equations 4 and 5 of Durkan et al. at the fraction xi of a bin's width:
/// y = bottom + height numerator / denominator, and dy/du = s^2 slope_numerator / denominator^2.
struct Rational {
  Floats xi, rest, middle, s, bend, numerator, denominator, slope_numerator;
};

HWY_INLINE Rational evaluate(const Bin& bin, Floats fraction) {
  const Floats xi = hn::Min(hn::Max(fraction, splat(0.0F)), splat(1.0F));
  const Floats rest = splat(1.0F) - xi;
  const Floats middle = xi * rest;
  const Floats s = bin.height / bin.width;
  const Floats bend = bin.left_slope + bin.right_slope - (s + s);
  const Floats numerator = s * xi * xi + bin.left_slope * middle;
  const Floats slope_numerator =
      bin.right_slope * xi * xi + (s + s) * middle + bin.left_slope * rest * rest;
  return {xi, rest, middle, s, bend, numerator, s + bend * middle, slope_numerator};
}

HWY_INLINE Floats log_slope(const Rational& at) {
  const Floats ratio = at.s / at.denominator;
  return hn::Log(FloatTag(), ratio * ratio * at.slope_numerator);
}

/// The fraction of a bin's width at which the spline reaches `y`: the root of a quadratic
/// (equations 6 to 8), in whichever form does not cancel.
HWY_INLINE Floats solve(const Bin& bin, Floats y) {
  const Floats rise = (y - bin.bottom) / bin.height;
  const Floats s = bin.height / bin.width;
  const Floats b = bin.left_slope - rise * (bin.left_slope + bin.right_slope - (s + s));
  const Floats a = s - b;
  const Floats minus_c = s * rise;
  const Floats root = hn::Sqrt(hn::Max(b * b + splat(4.0F) * a * minus_c, splat(0.0F)));
  const auto positive = b > splat(0.0F);
  return hn::IfThenElse(positive, minus_c + minus_c, root - b) /
         hn::IfThenElse(positive, b + root, a + a);
}

void forward_splines(Rows<const float> shapes, Span<const float> x, Span<float> y,
                     Span<float> log_jacobian) {
  for (size_t n = 0; n < x.size(); n += kFloatLanes) {
    const Shape shape = {shapes, n};
    const Floats log_scale = clamp(shape[kLogScaleRow], kLogLimit);
    const Floats u = (load(&x[n]) - shape[kShiftRow]) * limited_exp(log_scale);
    const Bin bin = find_bin<Axis::kInput>(shape, softmax_sizes(shape, kWidthRows),
                                           softmax_sizes(shape, kHeightRows), u);
    const Rational at = evaluate(bin, (u - bin.left) / bin.width);
    const auto inside = hn::Abs(u) < splat(kBound);
    const Floats curve = bin.bottom + bin.height * at.numerator / at.denominator;
    store(hn::IfThenElse(inside, curve, u), &y[n]);
    const Floats gain = log_scale + hn::IfThenElseZero(inside, log_slope(at));
    store(load(&log_jacobian[n]) + gain, &log_jacobian[n]);
  }
}

void inverse_splines(Rows<const float> shapes, Span<const float> y, Span<float> x,
                     Span<float> log_jacobian) {
  for (size_t n = 0; n < y.size(); n += kFloatLanes) {
    const Shape shape = {shapes, n};
    const Floats target = load(&y[n]);
    const Bin bin = find_bin<Axis::kOutput>(shape, softmax_sizes(shape, kWidthRows),
                                            softmax_sizes(shape, kHeightRows), target);
    const Rational at = evaluate(bin, solve(bin, clamp(target, kBound)));
    const auto inside = hn::Abs(target) < splat(kBound);
    const Floats u = hn::IfThenElse(inside, bin.left + at.xi * bin.width, target);
    const Floats log_scale = clamp(shape[kLogScaleRow], kLogLimit);
    store(shape[kShiftRow] + u / limited_exp(log_scale), &x[n]);
    const Floats gain = log_scale + hn::IfThenElseZero(inside, log_slope(at));
    store(load(&log_jacobian[n]) + gain, &log_jacobian[n]);
  }
}

/// The gradient of f(y) - ln(dy/du) with respect to each member of the bin but its index.
HWY_INLINE Bin bin_gradient(const Bin& bin, const Rational& at, Floats by_y) {
  const Floats one = splat(1.0F);
  const Floats two = splat(2.0F);
  const Floats reciprocal = one / at.denominator;
  const Floats rise = at.numerator * reciprocal;
  const Floats by_numerator = by_y * bin.height * reciprocal;
  const Floats by_denominator = two * reciprocal - by_numerator * rise;
  const Floats by_slope_numerator = splat(-1.0F) / at.slope_numerator;

  const Floats by_s = by_numerator * at.xi * at.xi + by_denominator * (one - two * at.middle) +
                      two * by_slope_numerator * at.middle - two / at.s;
  const Floats by_middle =
      by_numerator * bin.left_slope + by_denominator * at.bend + two * by_slope_numerator * at.s;
  const Floats by_xi =
      two * by_numerator * at.s * at.xi + by_middle * (at.rest - at.xi) +
      two * by_slope_numerator * (bin.right_slope * at.xi - bin.left_slope * at.rest);

  const Floats per_width = one / bin.width;
  return {.index = bin.index,
          .left = hn::Neg(by_xi * per_width),
          .width = hn::Neg((by_s * at.s + by_xi * at.xi) * per_width),
          .bottom = by_y,
          .height = by_y * rise + by_s * per_width,
          .left_slope =
              (by_numerator + by_denominator) * at.middle + by_slope_numerator * at.rest * at.rest,
          .right_slope = by_denominator * at.middle + by_slope_numerator * at.xi * at.xi};
}

/// A bin along one axis, or the gradient with respect to that.
struct Interval {
  Floats start, size;
};

/// Carries a gradient back through the softmax. A bin starts after the sizes of those before it.
HWY_INLINE void set_logit_gradients(const Sizes& sizes, Floats index, Interval bin, Interval by,
                                    hn::Mask<FloatTag> inside, ShapeLanes<float> gradient,
                                    size_t first_row) {
  const Floats mean =
      (by.start * (bin.start + splat(kBound)) + by.size * bin.size) * splat(0.5F / kBound);
  for (size_t k = 0; k < kBins; ++k) {
    const Floats here = splat(static_cast<float>(k));
    const Floats by_size =
        hn::IfThenElse(here < index, by.start, hn::IfThenElseZero(here == index, by.size));
    gradient.set_logit_gradient(first_row + k,
                                hn::IfThenElseZero(inside, sizes[k] * (by_size - mean)));
  }
}

HWY_INLINE void set_slope_gradients(const Bin& bin, const Bin& by, hn::Mask<FloatTag> inside,
                                    ShapeLanes<float> gradient) {
  const Floats by_left = hn::IfThenElseZero(inside, by.left_slope * bin.left_slope);
  const Floats by_right = hn::IfThenElseZero(inside, by.right_slope * bin.right_slope);
  for (size_t k = 0; k + 1 < kBins; ++k) {
    const auto ends_bin = bin.index == splat(static_cast<float>(k));
    const auto starts_bin = bin.index == splat(static_cast<float>(k + 1));
    gradient.set_logit_gradient(
        kSlopeRows + k,
        hn::IfThenElse(ends_bin, by_right, hn::IfThenElseZero(starts_bin, by_left)));
  }
}

void backward_splines(Rows<const float> shapes, Span<const float> x, Span<const float> y_gradient,
                      Rows<float> shape_gradient, Span<float> x_gradient) {
  for (size_t n = 0; n < x.size(); n += kFloatLanes) {
    const Shape shape = {shapes, n};
    const Floats scale = limited_exp(shape[kLogScaleRow]);
    const Floats u = (load(&x[n]) - shape[kShiftRow]) * scale;
    const Sizes widths = softmax_sizes(shape, kWidthRows);
    const Sizes heights = softmax_sizes(shape, kHeightRows);
    const Bin bin = find_bin<Axis::kInput>(shape, widths, heights, u);
    const auto inside = hn::Abs(u) < splat(kBound);
    const Floats by_y = load(&y_gradient[n]);
    const Bin by = bin_gradient(bin, evaluate(bin, (u - bin.left) / bin.width), by_y);

    const ShapeLanes<float> gradient = {shape_gradient, n};
    set_logit_gradients(widths, bin.index, {bin.left, bin.width}, {by.left, by.width}, inside,
                        gradient, kWidthRows);
    set_logit_gradients(heights, bin.index, {bin.bottom, bin.height}, {by.bottom, by.height},
                        inside, gradient, kHeightRows);
    set_slope_gradients(bin, by, inside, gradient);
    const Floats by_u = hn::IfThenElse(inside, hn::Neg(by.left), by_y);
    gradient.set(kLogScaleRow, by_u * u - splat(1.0F));
    gradient.set(kShiftRow, hn::Neg(by_u * scale));
    store(by_u * scale, &x_gradient[n]);
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(forward_splines);
HWY_EXPORT(inverse_splines);
HWY_EXPORT(backward_splines);

namespace flow {

void spline_forward(Rows<const float> shape, Span<const float> x, Span<float> y,
                    Span<float> log_jacobian) {
  HWY_DYNAMIC_DISPATCH(forward_splines)(shape, x, y, log_jacobian);
}

void spline_inverse(Rows<const float> shape, Span<const float> y, Span<float> x,
                    Span<float> log_jacobian) {
  HWY_DYNAMIC_DISPATCH(inverse_splines)(shape, y, x, log_jacobian);
}

void spline_backward(Rows<const float> shape, Span<const float> x, Span<const float> y_gradient,
                     Rows<float> shape_gradient, Span<float> x_gradient) {
  HWY_DYNAMIC_DISPATCH(backward_splines)(shape, x, y_gradient, shape_gradient, x_gradient);
}

}  // namespace flow
}  // namespace knell
#endif
