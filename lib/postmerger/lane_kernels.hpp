#pragma once

// Kernels that take one point in each SIMD lane. They trust their arguments.

#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

/// (d|h) - (h|h)/2 of each point.
void evaluate_in_lanes(const NetworkWeights& weights, Rows<const double> points,
                       Span<double> log_likelihood_ratio, const LaneScratch& scratch);

/// Where |transform of h+ + i hx| is largest inside the band, for each point.
void find_peaks_in_lanes(const NetworkWeights& weights, Rows<const double> points,
                         Span<double> peak_hz, const LaneScratch& scratch);

}  // namespace knell::postmerger
