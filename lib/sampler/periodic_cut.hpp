#pragma once

// A periodic parameter is a circle, and its normal coordinate z cuts that circle open at
// u = Phi(z) = 0. Moving the cut keeps the prior N(0, 1), and heals a peak that it split.

#include "lib/base/span.hpp"

namespace knell::sampler {

/// The u in [0, 1) that is furthest from the weighted points of `column`, or `present_cut` unless
/// that is clearly worse.
double choose_cut(Rows<const double> points, size_t column, Span<const double> weights,
                  double present_cut);

/// Turns the circle of `column` so that u becomes u + turns, modulo 1.
void turn_circle(Rows<double> points, size_t column, double turns);

}  // namespace knell::sampler
