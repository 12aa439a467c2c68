#pragma once

// Batches are feature-major: one row for each feature, one column for each sample.

#include "lib/base/span.hpp"
#include "lib/flow/matrix.hpp"

namespace knell::flow {

/// y = W x + b. It holds no numbers, only where its own lie in a network's array of parameters:
/// one row for each output, of weights, then the bias, then zeros up to a whole vector.
struct Dense {
  size_t inputs = 0;
  size_t outputs = 0;
  size_t offset = 0;

  [[nodiscard]] size_t row_length() const { return round_up(inputs + 1, kWidthMultiple); }

  /// The offset of whatever follows this layer.
  [[nodiscard]] size_t end() const { return offset + outputs * row_length(); }

  /// This layer's part of the parameters, or of their gradient.
  template <class T>
  [[nodiscard]] Rows<T> rows(Span<T> parameters) const {
    return {parameters.data() + offset, outputs, row_length()};
  }

  void forward(Span<const float> parameters, Rows<const float> x, Rows<float> y,
               Store mode = Store::kAssign) const;

  /// Given d loss / d y, stores d loss / d x.
  void input_gradient(Span<const float> parameters, Rows<const float> y_gradient,
                      Rows<float> x_gradient, Store mode) const;

  /// Given d loss / d y, stores the sum over the batch in this layer's part of `gradient`.
  /// `scratch` holds row_length() floats for each sample.
  void parameter_gradient(Rows<const float> x, Rows<const float> y_gradient, Span<float> gradient,
                          Span<float> scratch, Store mode = Store::kAssign) const;
};

/// y = (x + sqrt(x^2 + 1)) / 2, a smooth rectifier (Barron 2021) that needs no exponential. The two
/// may be one array.
void squareplus(Span<const float> x, Span<float> y);

/// Turns the gradient with respect to the output `y` of squareplus into that for its input.
void squareplus_backward(Span<const float> y, Span<float> gradient);

/// y += x.
void add_to(Span<const float> x, Span<float> y);

}  // namespace knell::flow
