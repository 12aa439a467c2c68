#pragma once

#include "lib/base/span.hpp"

namespace knell {

/// An interval with both its ends.
struct Range {
  double minimum, maximum;

  /// False for NaN.
  [[nodiscard]] constexpr bool holds(double value) const {
    return value >= minimum && value <= maximum;
  }
};

/// The index of the first value that its range does not hold, or the count of ranges.
constexpr size_t first_outside(Span<const Range> ranges, Span<const double> values) {
  size_t index = 0;
  while (index < ranges.size() && ranges[index].holds(values[index])) ++index;
  return index;
}

}  // namespace knell
