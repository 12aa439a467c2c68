#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/span.hpp"
#include "lib/flow/dense.hpp"
#include "lib/math/random.hpp"

namespace knell::flow {

/// An invertible map from points to latent points: layers of autoregressive splines, with the
/// order of the coordinates reversed between them.
///
/// Each coordinate of each layer has a small network of its own, which reads the earlier
/// coordinates and gives its spline's shape. So both directions cost one pass. The shift and the
/// log scale also get a quadratic regression on each earlier coordinate, which learns bends and
/// funnels from few points and, unlike a network, follows them into the tails.
///
/// This class is only the architecture; the parameters are the caller's.
class SplineFlow {
 public:
  static constexpr size_t kLayers = 3;
  /// With the bias, one whole vector.
  static constexpr size_t kHidden = kWidthMultiple - 1;
  /// The most points that one call takes.
  static constexpr size_t kBatch = 64;

  /// One worker's arrays. Each row is one feature of a batch.
  struct Scratch {
    Scratch(Arena& arena, size_t max_dimension);

    Rows<float> values;  ///< The input of each layer, then the output of the last.
    Rows<float> terms;   ///< Of the regressions in each layer: two for each coordinate.
    Rows<float> hidden;  ///< Of every network, as `backward` needs them.
    Rows<float> shapes;  ///< Likewise.
    Span<float> log_jacobian;
    Rows<float> value_gradients;
    Rows<float> term_gradients;
    Rows<float> regressed;
    Rows<float> hidden_gradient;
    Rows<float> shape_gradient;
    Span<float> transposed;
  };

  explicit SplineFlow(size_t dimension) : dimension_(dimension) {}

  [[nodiscard]] size_t dimension() const { return dimension_; }
  [[nodiscard]] size_t parameter_count() const;

  /// Random parameters for which the flow is the identity, up to the order of the coordinates.
  void initialise(Span<float> parameters, Random& random) const;

  /// Points become latent points, in place. Gives ln |d latent / d point| for each.
  Span<const float> forward(Span<const float> parameters, Rows<double> points,
                            Scratch& scratch) const;

  /// Latent points become points, in place. Gives ln |d latent / d point| for each.
  Span<const float> inverse(Span<const float> parameters, Rows<double> points,
                            Scratch& scratch) const;

  /// Follows `forward` on a whole batch. Sets `gradient` to that of the sum over the batch of
  /// f(latent) - ln |d latent / d point|, given df / d latent.
  void backward(Span<const float> parameters, Rows<const double> latent_gradient,
                Span<float> gradient, Scratch& scratch) const;

  /// Adds the gradient of a group-lasso penalty (Yuan and Lin 2006), which switches off what the
  /// data do not need. Each input of a network is a group of weights, as are its shift, its scale
  /// and its spline, and each coordinate of a regression.
  void add_sparsity_gradient(Span<const float> parameters, float strength,
                             Span<float> gradient) const;

 private:
  /// The network of one coordinate in one layer.
  struct Conditioner {
    size_t index;
    Dense input;
    Dense output;
    Dense regression;
  };

  [[nodiscard]] Conditioner conditioner(size_t layer, size_t coordinate) const;
  [[nodiscard]] Rows<float> stage(Rows<float> stages, size_t layer) const;
  [[nodiscard]] Rows<float> terms_of(size_t layer, size_t coordinates,
                                     const Scratch& scratch) const;
  Rows<float> compute_shape(Span<const float> parameters, size_t layer, size_t coordinate,
                            Scratch& scratch) const;

  size_t dimension_;
};

}  // namespace knell::flow
