#pragma once

#include <cstdint>

#include "lib/base/span.hpp"

namespace knell::sampler {

/// Systematic resampling: index i is picked floor or ceil of (picks.size() weights[i]) times, in
/// ascending order. The weights sum to 1, and `offset` is uniform on (0, 1).
inline void resample(Span<const double> weights, double offset, Span<std::uint32_t> picks) {
  size_t last = weights.size() - 1;
  while (last > 0 && weights[last] == 0) --last;
  size_t index = 0;
  double cumulative = weights[0];
  for (size_t pick = 0; pick < picks.size(); ++pick) {
    const double level = (static_cast<double>(pick) + offset) / static_cast<double>(picks.size());
    while (cumulative < level && index < last) cumulative += weights[++index];
    picks[pick] = static_cast<std::uint32_t>(index);
  }
}

}  // namespace knell::sampler
