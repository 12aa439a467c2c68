#include "lib/math/spline.hpp"

namespace knell::math {
namespace {

/// Between two neighbouring knots.
struct Interval {
  Interval(Span<const double> knots, Span<const Complex> values, size_t first)
      : width(knots[first + 1] - knots[first]),
        chord((values[first + 1] - values[first]) / width) {}

  double width;
  Complex chord;  ///< The mean slope.
};

/// lower s[i - 1] + diagonal s[i] + upper s[i + 1] = right, for the slopes s at the knots.
struct Equation {
  double lower, diagonal, upper;
  Complex right;
};

/// The second derivative is continuous between the intervals.
Equation inner_equation(Interval before, Interval after) {
  return {after.width, 2 * (before.width + after.width), before.width,
          3.0 * (after.width * before.chord + before.width * after.chord)};
}

/// So is the third, at the knot next to an end (de Boor, A Practical Guide to Splines, ch. IV).
/// The end's one neighbour stands as both `lower` and `upper`.
Equation end_equation(Interval outer, Interval inner) {
  const double span = outer.width + inner.width;
  const Complex right = (outer.width + 2 * span) * inner.width * outer.chord +
                        outer.width * outer.width * inner.chord;
  return {span, inner.width, span, right / span};
}

}  // namespace

Status CubicSpline::fit(Span<const double> knots, Span<const Complex> values) {
  const size_t count = slopes_.size();
  if (knots.size() != count || values.size() != count) return Error::kSizeMismatch;
  const auto out_of_order = [](double a, double b) { return !(a < b); };
  if (count < kMinKnotCount || std::ranges::adjacent_find(knots, out_of_order) != knots.end()) {
    return Error::kInvalidArgument;
  }
  knots_ = knots;
  values_ = values;

  const auto interval = [&](size_t first) { return Interval(knots, values, first); };
  const Equation first = end_equation(interval(0), interval(1));
  upper_[0] = first.upper / first.diagonal;
  slopes_[0] = first.right / first.diagonal;
  for (size_t i = 1; i < count; ++i) {
    const Equation row = i + 1 < count ? inner_equation(interval(i - 1), interval(i))
                                       : end_equation(interval(i - 1), interval(i - 2));
    const double pivot = row.diagonal - row.lower * upper_[i - 1];
    upper_[i] = row.upper / pivot;
    slopes_[i] = (row.right - row.lower * slopes_[i - 1]) / pivot;
  }
  for (size_t i = count - 1; i-- > 0;) slopes_[i] -= upper_[i] * slopes_[i + 1];
  return Ok{};
}

Complex CubicSpline::operator()(double x) const {
  const size_t i = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x) - knots_.begin() - 1;
  const Interval interval(knots_, values_, i);
  const double t = (x - knots_[i]) / interval.width;
  const Complex bend =
      (1 - t) * (slopes_[i] - interval.chord) - t * (slopes_[i + 1] - interval.chord);
  return values_[i] + (x - knots_[i]) * (interval.chord + (1 - t) * bend);
}

}  // namespace knell::math
