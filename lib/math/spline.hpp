#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"

namespace knell::math {

/// The cubic spline through complex values with "not-a-knot" ends, which is SciPy's default.
class CubicSpline {
 public:
  static constexpr size_t kMinKnotCount = 4;

  CubicSpline(size_t knot_count, Arena& arena)
      : slopes_(arena.take<Complex>(knot_count)), upper_(arena.take<double>(knot_count)) {}

  /// Keeps views of both. kInvalidArgument for too few knots, or ones that do not increase.
  Status fit(Span<const double> knots, Span<const Complex> values);

  /// For x from the first knot to the last.
  Complex operator()(double x) const;

 private:
  Span<const double> knots_;
  Span<const Complex> values_;
  Span<Complex> slopes_;
  Span<double> upper_;  ///< The upper diagonal, during elimination.
};

}  // namespace knell::math
