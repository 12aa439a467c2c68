#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/math/random.hpp"

namespace knell::sampler {

/// A mixture of Gaussians as a Metropolis proposal for models' own moves. It costs a hundredth of
/// a flow to fit, and gives each mode a component of its own.
///
/// Component 0 is always the standard normal, which is the prior in normal coordinates, with a
/// fixed weight. It keeps every part of the prior within reach.
class GaussianMixture {
 public:
  static constexpr size_t kMaxDimension = 32;
  static constexpr size_t kMaxComponents = 64;

  /// Takes its arrays; `initialise` then makes it the standard normal. `planted` more components
  /// than `components` are kept for `plant`.
  GaussianMixture(Arena& arena, size_t dimension, size_t components, size_t planted,
                  size_t max_points);
  void initialise(double prior_weight);

  /// Improves the present fit to weighted points by stochastic expectation maximisation.
  void fit(Rows<const double> points, Span<const double> weights, Random& random);

  /// Places a component where the points may not have been yet. It stays however few of them it
  /// has, and is fitted like the others once it has enough. `factor` is a lower Cholesky factor.
  void plant(size_t slot, Span<const double> mean, Rows<const double> factor);

  /// The normalised log density at each point. If `uniforms` is not empty, it also draws for each
  /// point the component that it came from.
  void evaluate(Rows<const double> points, Span<double> log_densities,
                Span<const double> uniforms = {}, Span<std::uint32_t> components = {}) const;

  /// A component, by its weight.
  [[nodiscard]] std::uint32_t pick(double uniform) const;

  /// Makes a Crank-Nicolson step within a component; size 1 is a fresh draw from it. `noise` holds
  /// standard normals and is overwritten. With the component from `evaluate`, or from `pick` and
  /// size 1, the step is reversible for the mixture's density.
  void step(std::uint32_t index, double size, Span<double> noise, Span<double> point) const;

  /// All that `fit` changes.
  [[nodiscard]] Span<double> parameters() const { return parameters_.flat(); }

  /// A view of one row of the parameters.
  struct Component {
    double& weight;
    double& log_height;  ///< ln of the weight times the density at the mean.
    Span<double> mean;
    Rows<double> factor;          ///< The covariance's lower Cholesky factor.
    Rows<double> inverse_factor;  ///< Its inverse.
  };
  [[nodiscard]] Component component(size_t index) const;
  [[nodiscard]] size_t component_count() const { return parameters_.count(); }

 private:
  void assign(Rows<const double> points, Random& random);
  void split_into(std::uint32_t spare, size_t seed, bool bisect, Rows<const double> points);
  void reuse_spare_components(Rows<const double> points, Span<const double> weights,
                              Random& random);
  void estimate(size_t index, Rows<const double> points, Span<const double> weights);
  void normalise();

  size_t dimension_;
  size_t first_planted_;
  Rows<double> parameters_;
  Span<std::uint32_t> assignments_;
  Span<double> log_densities_;
  Span<double> point_scratch_;
};

}  // namespace knell::sampler
