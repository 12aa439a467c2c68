#include "lib/flow/spline_flow.hpp"

#include <cmath>
#include <numeric>

#include "lib/flow/spline.hpp"

namespace knell::flow {
namespace {

constexpr size_t kHidden = SplineFlow::kHidden;
constexpr float kInitialSpread = 1.5F;

/// The other penalties, relative to that on a network's input.
constexpr float kRegressionSparsity = 3;
constexpr float kAffineSparsity = 2;
constexpr float kSplineSparsity = 0.75F;

/// The shift and the log scale.
constexpr size_t kAffineRows = 2;

/// Each coordinate gives the regression two terms: x, and its bend.
constexpr size_t kTerms = 2;

/// The sum of Dense::row_length over layers of 0, step, 2 step, ... inputs, `count` in all.
size_t total_row_length(size_t count, size_t step) {
  const size_t run = kWidthMultiple / step;  // So many layers in a row have one length.
  const size_t runs = count / run;
  return kWidthMultiple * (run * runs * (runs + 1) / 2 + count % run * (runs + 1));
}

/// The parameters of the conditioners of a layer's first `count` coordinates.
size_t parameters_before(size_t count) {
  return kHidden * total_row_length(count, 1) + count * Dense{kHidden, kSplineShapeSize}.end() +
         kAffineRows * total_row_length(count, kTerms);
}

/// The bend is a hyperbola: (x^2 - 1) / 2 for any likely x, but slow to overflow.
float bend_root(float x) { return std::sqrt(1 + x * x * 1e-3F); }
float bend(float x) { return x * x / (1 + bend_root(x)) - 0.5F; }
float bend_slope(float x) { return x / bend_root(x); }

/// Points become the columns of a batch, whose spare columns are zero.
void to_batch(Rows<const double> points, Rows<float> batch) {
  fill(batch.flat(), 0.0F);
  for (size_t n = 0; n < points.count(); ++n) {
    for (size_t d = 0; d < points.width(); ++d) batch[d][n] = static_cast<float>(points[n][d]);
  }
}

void from_batch(Rows<const float> batch, Rows<double> points) {
  for (size_t n = 0; n < points.count(); ++n) {
    for (size_t d = 0; d < points.width(); ++d) points[n][d] = batch[d][n];
  }
}

/// Adds the gradient of `strength` times the norm of `count` columns of `weights`.
void pull_to_zero(Rows<const float> weights, size_t first, size_t count, float strength,
                  Rows<float> gradient) {
  float squared_norm = 1e-6F;  // Rounds off the cusp.
  for (size_t row = 0; row < weights.count(); ++row) {
    const float* from = &weights[row][first];
    squared_norm += std::inner_product(from, from + count, from, 0.0F);
  }
  const float pull = strength / std::sqrt(squared_norm);
  for (size_t row = 0; row < weights.count(); ++row) {
    for (size_t i = first; i < first + count; ++i) gradient[row][i] += pull * weights[row][i];
  }
}

Rows<float> hidden_of(size_t network, const SplineFlow::Scratch& scratch) {
  return scratch.hidden.slice(network * kHidden, kHidden);
}

Rows<float> shape_of(size_t network, const SplineFlow::Scratch& scratch) {
  return scratch.shapes.slice(network * kSplineShapeSize, kSplineShapeSize);
}

}  // namespace

SplineFlow::Scratch::Scratch(Arena& arena, size_t max_dimension)
    : values(arena.take_rows<float>((kLayers + 1) * max_dimension, kBatch)),
      terms(arena.take_rows<float>(kLayers * max_dimension * kTerms, kBatch)),
      hidden(arena.take_rows<float>(kLayers * max_dimension * kHidden, kBatch)),
      shapes(arena.take_rows<float>(kLayers * max_dimension * kSplineShapeSize, kBatch)),
      log_jacobian(arena.take<float>(kBatch)),
      value_gradients(arena.take_rows<float>(values.count(), kBatch)),
      term_gradients(arena.take_rows<float>(max_dimension * kTerms, kBatch)),
      regressed(arena.take_rows<float>(kAffineRows, kBatch)),
      hidden_gradient(arena.take_rows<float>(kHidden, kBatch)),
      shape_gradient(arena.take_rows<float>(kSplineShapeSize, kBatch)),
      transposed(arena.take<float>(kBatch * Dense{kTerms * max_dimension}.row_length())) {}

size_t SplineFlow::parameter_count() const { return kLayers * parameters_before(dimension_); }

void SplineFlow::initialise(Span<float> parameters, Random& random) const {
  fill(parameters, 0.0F);
  for (size_t layer = 0; layer < kLayers; ++layer) {
    for (size_t d = 0; d < dimension_; ++d) {
      const Rows<float> weights = conditioner(layer, d).input.rows(parameters);
      const auto symmetric = [&] { return static_cast<float>(2 * random.uniform() - 1); };
      const float spread = kInitialSpread / std::sqrt(static_cast<float>(d + 1));
      for (size_t unit = 0; unit < kHidden; ++unit) {
        for (size_t input = 0; input < d; ++input) weights[unit][input] = spread * symmetric();
        weights[unit][d] = symmetric();
      }
    }
  }
}

Span<const float> SplineFlow::forward(Span<const float> parameters, Rows<double> points,
                                      Scratch& scratch) const {
  to_batch(points, stage(scratch.values, 0));
  fill(scratch.log_jacobian, 0.0F);
  for (size_t layer = 0; layer < kLayers; ++layer) {
    const Rows<float> x = stage(scratch.values, layer);
    const Rows<float> y = stage(scratch.values, layer + 1);
    for (size_t d = 0; d < dimension_; ++d) {
      spline_forward(compute_shape(parameters, layer, d, scratch), x[d], y[dimension_ - 1 - d],
                     scratch.log_jacobian);
    }
  }
  from_batch(stage(scratch.values, kLayers), points);
  return scratch.log_jacobian.first(points.count());
}

Span<const float> SplineFlow::inverse(Span<const float> parameters, Rows<double> points,
                                      Scratch& scratch) const {
  to_batch(points, stage(scratch.values, kLayers));
  fill(scratch.log_jacobian, 0.0F);
  for (size_t layer = kLayers; layer-- > 0;) {
    const Rows<float> x = stage(scratch.values, layer);
    const Rows<float> y = stage(scratch.values, layer + 1);
    for (size_t d = 0; d < dimension_; ++d) {
      spline_inverse(compute_shape(parameters, layer, d, scratch), y[dimension_ - 1 - d], x[d],
                     scratch.log_jacobian);
    }
  }
  from_batch(stage(scratch.values, 0), points);
  return scratch.log_jacobian.first(points.count());
}

void SplineFlow::backward(Span<const float> parameters, Rows<const double> latent_gradient,
                          Span<float> gradient, Scratch& scratch) const {
  to_batch(latent_gradient, stage(scratch.value_gradients, kLayers));
  for (size_t layer = kLayers; layer-- > 0;) {
    const Rows<float> x = stage(scratch.values, layer);
    const Rows<float> by_x = stage(scratch.value_gradients, layer);
    const Rows<float> by_y = stage(scratch.value_gradients, layer + 1);
    const Rows<float> by_hidden = scratch.hidden_gradient;
    const Rows<float> by_shape = scratch.shape_gradient;
    const Rows<float> by_affine = by_shape.slice(0, kAffineRows);
    const Rows<float> by_terms = scratch.term_gradients;
    fill(by_terms.flat(), 0.0F);
    for (size_t d = 0; d < dimension_; ++d) {
      const auto [index, input, output, regression] = conditioner(layer, d);
      const Rows<float> hidden = hidden_of(index, scratch);
      spline_backward(shape_of(index, scratch), x[d], by_y[dimension_ - 1 - d], by_shape, by_x[d]);
      output.parameter_gradient(hidden, by_shape, gradient, scratch.transposed);
      output.input_gradient(parameters, by_shape, by_hidden, Store::kAssign);
      squareplus_backward(hidden.flat(), by_hidden.flat());
      input.parameter_gradient(x.slice(0, d), by_hidden, gradient, scratch.transposed);
      regression.parameter_gradient(terms_of(layer, d, scratch), by_affine, gradient,
                                    scratch.transposed);
      if (layer == 0) continue;
      input.input_gradient(parameters, by_hidden, by_x.slice(0, d), Store::kAdd);
      regression.input_gradient(parameters, by_affine, by_terms.slice(0, kTerms * d), Store::kAdd);
    }
    for (size_t d = 0; d < dimension_; ++d) {
      for (size_t n = 0; n < kBatch; ++n) {
        by_x[d][n] += by_terms[kTerms * d][n] + by_terms[kTerms * d + 1][n] * bend_slope(x[d][n]);
      }
    }
  }
}

void SplineFlow::add_sparsity_gradient(Span<const float> parameters, float strength,
                                       Span<float> gradient) const {
  for (size_t layer = 0; layer < kLayers; ++layer) {
    for (size_t d = 0; d < dimension_; ++d) {
      const auto [index, input, output, regression] = conditioner(layer, d);
      for (size_t column = 0; column < d; ++column) {
        pull_to_zero(input.rows(parameters), column, 1, strength, input.rows(gradient));
        for (size_t row = 0; row < kAffineRows; ++row) {
          pull_to_zero(regression.rows(parameters).slice(row, 1), kTerms * column, kTerms,
                       kRegressionSparsity * strength, regression.rows(gradient).slice(row, 1));
        }
      }
      const Rows<const float> weights = output.rows(parameters);
      const Rows<float> by_weights = output.rows(gradient);
      const auto pull_outputs = [&](size_t first, size_t count, float factor) {
        pull_to_zero(weights.slice(first, count), 0, kHidden, factor * strength,
                     by_weights.slice(first, count));
      };
      pull_outputs(0, 1, kAffineSparsity);  // The shift.
      pull_outputs(1, 1, kAffineSparsity);  // The scale.
      pull_outputs(2, kSplineShapeSize, kSplineSparsity);
    }
  }
}

SplineFlow::Conditioner SplineFlow::conditioner(size_t layer, size_t coordinate) const {
  const size_t offset = layer * parameters_before(dimension_) + parameters_before(coordinate);
  const Dense input = {coordinate, kHidden, offset};
  const Dense output = {kHidden, kSplineShapeSize, input.end()};
  return {layer * dimension_ + coordinate,
          input,
          output,
          {kTerms * coordinate, kAffineRows, output.end()}};
}

/// The terms of a layer's first coordinates.
Rows<float> SplineFlow::terms_of(size_t layer, size_t coordinates, const Scratch& scratch) const {
  return scratch.terms.slice(kTerms * layer * dimension_, kTerms * coordinates);
}

Rows<float> SplineFlow::stage(Rows<float> stages, size_t layer) const {
  return stages.slice(layer * dimension_, dimension_);
}

/// Runs one network on the earlier coordinates of its layer's input.
Rows<float> SplineFlow::compute_shape(Span<const float> parameters, size_t layer, size_t coordinate,
                                      Scratch& scratch) const {
  const auto [index, input, output, regression] = conditioner(layer, coordinate);
  const Rows<float> x = stage(scratch.values, layer).slice(0, coordinate);
  const Rows<float> hidden = hidden_of(index, scratch);
  const Rows<float> shape = shape_of(index, scratch);
  input.forward(parameters, x, hidden);
  squareplus(hidden.flat(), hidden.flat());
  output.forward(parameters, hidden, shape);

  const Rows<float> terms = terms_of(layer, coordinate, scratch);
  if (coordinate > 0) {
    // Earlier calls made the terms of all but the latest coordinate.
    const Span<const float> latest = x[coordinate - 1];
    copy(latest, terms[terms.count() - 2]);
    std::transform(latest.begin(), latest.end(), terms[terms.count() - 1].begin(), bend);
  }
  regression.forward(parameters, terms, scratch.regressed);
  for (size_t i = 0; i < kAffineRows * kBatch; ++i) shape.data()[i] += scratch.regressed.data()[i];
  return shape;
}

}  // namespace knell::flow
