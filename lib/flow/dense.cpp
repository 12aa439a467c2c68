#include "lib/flow/dense.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/flow/dense.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

void broadcast_biases(Rows<const float> weights, size_t bias_column, Rows<float> y,
                      flow::Store mode) {
  for (size_t row = 0; row < y.count(); ++row) {
    const Floats bias = splat(weights[row][bias_column]);
    for (size_t n = 0; n < y.width(); n += kFloatLanes) {
      store(mode == flow::Store::kAdd ? bias + load(&y[row][n]) : bias, &y[row][n]);
    }
  }
}

/// Each sample becomes a row: its features, 1 for the bias, and zeros.
void transpose_and_extend(Rows<const float> x, Rows<float> samples) {
  fill(samples.flat(), 0.0F);
  for (size_t first = 0; first < x.width(); first += flow::kWidthMultiple) {
    for (size_t feature = 0; feature < x.count(); ++feature) {
      const float* from = &x[feature][first];
      float* to = &samples[first][feature];
#pragma GCC unroll 16
      for (size_t n = 0; n < flow::kWidthMultiple; ++n) to[n * samples.width()] = from[n];
    }
  }
  for (size_t n = 0; n < samples.count(); ++n) samples[n][x.count()] = 1;
}

void apply_squareplus(Span<const float> x, Span<float> y) {
  for (size_t n = 0; n < x.size(); n += kFloatLanes) {
    const Floats value = load(&x[n]);
    store(splat(0.5F) * (value + hn::Sqrt(hn::MulAdd(value, value, splat(1.0F)))), &y[n]);
  }
}

void apply_squareplus_slope(Span<const float> y, Span<float> gradient) {
  for (size_t n = 0; n < y.size(); n += kFloatLanes) {
    const Floats squared = load(&y[n]) * load(&y[n]);
    store(load(&gradient[n]) * squared / (squared + splat(0.25F)), &gradient[n]);
  }
}

void add_lanes(Span<const float> x, Span<float> y) {
  for (size_t n = 0; n < x.size(); n += kFloatLanes) store(load(&x[n]) + load(&y[n]), &y[n]);
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(broadcast_biases);
HWY_EXPORT(transpose_and_extend);
HWY_EXPORT(apply_squareplus);
HWY_EXPORT(apply_squareplus_slope);
HWY_EXPORT(add_lanes);

namespace flow {

void Dense::forward(Span<const float> parameters, Rows<const float> x, Rows<float> y,
                    Store mode) const {
  HWY_DYNAMIC_DISPATCH(broadcast_biases)(rows(parameters), inputs, y, mode);
  multiply(Strided::as_is(rows(parameters)), x, y, Store::kAdd);
}

void Dense::input_gradient(Span<const float> parameters, Rows<const float> y_gradient,
                           Rows<float> x_gradient, Store mode) const {
  multiply(Strided::transposed(rows(parameters)), y_gradient, x_gradient, mode);
}

void Dense::parameter_gradient(Rows<const float> x, Rows<const float> y_gradient,
                               Span<float> gradient, Span<float> scratch, Store mode) const {
  const Rows<float> samples(scratch.data(), x.width(), row_length());
  HWY_DYNAMIC_DISPATCH(transpose_and_extend)(x, samples);
  multiply(Strided::as_is(y_gradient), samples, rows(gradient), mode);
}

void squareplus(Span<const float> x, Span<float> y) {
  HWY_DYNAMIC_DISPATCH(apply_squareplus)(x, y);
}

void squareplus_backward(Span<const float> y, Span<float> gradient) {
  HWY_DYNAMIC_DISPATCH(apply_squareplus_slope)(y, gradient);
}

void add_to(Span<const float> x, Span<float> y) { HWY_DYNAMIC_DISPATCH(add_lanes)(x, y); }

}  // namespace flow
}  // namespace knell
#endif
