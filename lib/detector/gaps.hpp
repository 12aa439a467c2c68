#pragma once

#include <cmath>

#include "lib/base/span.hpp"

namespace knell::detector {

/// Whether a sample stands for missing data. GWOSC writes NaN there, and gating leaves zeros, of
/// which noise never has two in a row.
inline bool is_gap(Span<const double> strain, size_t index) {
  if (strain[index] != 0) return !std::isfinite(strain[index]);
  return (index > 0 && strain[index - 1] == 0) ||
         (index + 1 < strain.size() && strain[index + 1] == 0);
}

}  // namespace knell::detector
