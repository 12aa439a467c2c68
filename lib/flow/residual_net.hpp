#pragma once

#include "lib/base/arena.hpp"
#include "lib/flow/dense.hpp"
#include "lib/math/random.hpp"

namespace knell::flow {

/// A multilayer perceptron with residual blocks, where a is squareplus:
///
///   h = first(x);    for each block, h += outer(a(inner(a(h))));    y = last(a(h)).
///
/// Like Dense, it holds only where its weights lie in an array.
struct ResidualNet {
  size_t inputs = 0;
  size_t width = 0;
  size_t blocks = 0;
  size_t outputs = 0;
  size_t offset = 0;

  /// The layers are `first`, each block's `inner` and `outer`, and `last`.
  [[nodiscard]] size_t layer_count() const { return 2 * blocks + 2; }
  [[nodiscard]] Dense layer(size_t index) const;
  [[nodiscard]] size_t end() const { return layer(layer_count() - 1).end(); }

  /// Random weights with which each block is nearly the identity, and y is 0.
  void initialise(Random& random, Span<float> weights) const;
};

/// One batch on its way through a ResidualNet and back. Arrays are feature-major.
class ResidualPass {
 public:
  /// A layer's input for this many samples stays in the first-level cache.
  static constexpr size_t kBatch = 64;

  ResidualPass(Arena& arena, const ResidualNet& net);

  [[nodiscard]] Rows<float> input() const { return input_; }
  [[nodiscard]] Rows<const float> output() const { return output_; }
  /// d loss / d y, for the caller to fill in.
  [[nodiscard]] Rows<float> output_gradient() const { return output_gradient_; }

  void forward(Span<const float> weights);

  /// Adds d loss / d weights to `gradient`, unless that is empty.
  void backward(Span<const float> weights, Span<float> gradient);

  /// After `backward`, writes d loss / d x for as many leading inputs as there are rows.
  void input_gradient(Span<const float> weights, Rows<float> x_gradient) const;

 private:
  /// What goes into the layer with this index.
  [[nodiscard]] Rows<float> layer_input(size_t index) const;
  /// Takes a gradient back through a layer and the activation before it.
  void step_back(size_t index, Span<const float> weights, Rows<const float> y_gradient,
                 Rows<float> x_gradient, Span<float> gradient);

  ResidualNet net_;
  Rows<float> input_, activations_, output_, output_gradient_;
  Rows<float> stream_;  ///< h, and on the way back its gradient.
  Rows<float> inner_gradient_, branch_gradient_;
  Span<float> scratch_;
};

}  // namespace knell::flow
