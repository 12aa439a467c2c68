#pragma once

// Heterodyning. Near a reference wave c(f), a signal is h = r(f) c(f) with r smooth, and over a
// stretch of bins r is a polynomial. The Gauss rule for the weights w |c|^2 then sums (h|h) exactly
// from r at its nodes, and (d|h) becomes a sum over the same nodes with projected data. So nodes
// have the same form as bins, and the same kernel serves both.

#include "lib/mbhb/grid.hpp"

namespace knell::mbhb {

inline constexpr size_t kNodesPerStretch = 6;

/// Writes the kNodesPerStretch nodes that stand for more than as many bins. `waves` holds the
/// reference on those bins. Fails if too few of them have any weight.
[[nodiscard]] bool make_nodes(const View& view, Span<const double> reference, Span<const Bin> bins,
                              Span<const Wave> waves, Span<Bin> nodes);

}  // namespace knell::mbhb
