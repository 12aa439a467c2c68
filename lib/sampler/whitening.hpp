#pragma once

#include <cstdint>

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

  /// Puts the coordinates in order of rising kurtosis, for the `fit` that must follow. One that
  /// depends on others through a bend or a funnel has the longer tails, and so comes after them.
  void choose_order(Rows<const double> points, Span<const double> weights);

  /// Parameters that no significant correlation links stay unmixed: a rotation by sampling noise
  /// would hide their structure from the flow. A coordinate with no spread gets a tiny one.
  void fit(Rows<const double> points, Span<const double> weights);

  void assign(const Whitening& other);

  void whiten(Span<double> point) const;
  void colour(Span<double> point) const;

  /// ln |d whitened / d point|.
  [[nodiscard]] double log_jacobian() const;

  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const;

 private:
  Span<double> mean_;
  Span<std::uint32_t> order_;  ///< The coordinate that each whitened one stems from.
  Rows<double> lower_;         ///< The Cholesky factor of the covariance, in that order.
  Rows<double> covariance_;    ///< Scratch.
};

}  // namespace knell::sampler
