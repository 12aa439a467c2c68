#pragma once

#include "lib/base/span.hpp"
#include "lib/math/random.hpp"

namespace knell::sampler {

/// A spherical Student-t about the origin. It models points that a whitening and a flow have
/// already centred and decorrelated, and gives them tails.
struct StudentT {
  static constexpr double kMinDegreesOfFreedom = 1;

  double dimension = 1;
  double degrees_of_freedom = 1;
  double scale = 1;

  /// The weighted maximum-likelihood fit to points at these squared distances from the origin.
  static StudentT fit(size_t dimension, Span<const double> squared_radii,
                      Span<const double> weights, double max_degrees_of_freedom);

  /// Squared distances from the origin become log densities, in place.
  void log_density(Span<double> squared_radii) const;

  /// Moves `point` by the t-preconditioned Crank-Nicolson step (Grumitt, Karamanis and Seljak
  /// 2024), which is reversible for this density. A step size of 1 is an independent draw.
  void step(Span<double> point, double step_size, Random& random) const;
};

}  // namespace knell::sampler
