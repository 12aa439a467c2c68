#pragma once

// With their shapes (T, f, alpha) fixed, the oscillators enter the waveform linearly, through
// c = (A cos psi, A sin psi, ...). Then ln L = c . overlaps - c . gram c / 2.
// The kernel takes one particle in each SIMD lane, and c is in the weights' strain unit.

#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

inline constexpr size_t kMaxQuadratures = 2 * kMaxOscillators;

/// A value for each quadrature in each lane.
using QuadratureLanes = std::array<PerLane<double>, kMaxQuadratures>;

struct LinearModel {
  QuadratureLanes overlaps;                           ///< (d|e_a)
  std::array<QuadratureLanes, kMaxQuadratures> gram;  ///< (e_a|e_b), for b <= a
};

/// What L^beta and a prior c_a ~ N(0, widths_a^2) give.
struct AmplitudeDraw {
  QuadratureLanes amplitudes;      ///< A draw from the Gaussian conditional.
  PerLane<double> log_likelihood;  ///< At that draw.
  PerLane<double> log_marginal;    ///< ln of the mean of L^beta over the prior; NaN on overflow.
};

void draw_amplitudes(const LinearModel& model, size_t quadrature_count,
                     const QuadratureLanes& widths, double inverse_temperature,
                     const QuadratureLanes& normals, AmplitudeDraw& draw);

}  // namespace knell::postmerger
