#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/span.hpp"
#include "lib/base/state.hpp"

namespace knell::sampler {

/// The affine map that gives a set of points zero mean and unit covariance. It works in double, so
/// that the flow can work in float however narrow or correlated the points are.
class Whitening {
 public:
  Whitening(Arena& arena, size_t max_dimension);

  /// Becomes the identity.
  void initialise(size_t dimension);

  /// Parameters that no significant correlation links stay unmixed: a rotation by sampling noise
  /// would hide their structure from the flow. A coordinate with no spread keeps its last scale.
  void fit(Rows<const double> points, Span<const double> weights);

  void assign(const Whitening& other);

  void whiten(Span<double> point) const;
  void colour(Span<double> point) const;

  /// ln |d whitened / d point|.
  [[nodiscard]] double log_jacobian() const;

  void visit_state(StateVisitor visit);

 private:
  Span<double> mean_;
  Rows<double> lower_;       ///< The covariance's Cholesky factor.
  Rows<double> covariance_;  ///< Scratch.
};

}  // namespace knell::sampler
