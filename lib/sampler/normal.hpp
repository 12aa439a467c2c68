#pragma once

#include <numeric>

#include "lib/base/span.hpp"
#include "lib/math/elementary.hpp"

namespace knell::sampler {

inline double squared_norm(Span<const double> point) {
  return std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
}

/// The log density of the prior in normal coordinates.
inline double log_standard_normal(Span<const double> point) {
  return -squared_norm(point) / 2 - static_cast<double>(point.size()) * math::kLogSqrtTwoPi;
}

}  // namespace knell::sampler
