#pragma once

// With their shapes (T, f, alpha) fixed, the oscillators enter the waveform linearly, through
// c = (A cos psi, A sin psi, ...). Then ln L = c . overlaps - c . gram c / 2.
// These kernels take one particle in each SIMD lane, and c is in the weights' strain unit.

#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

inline constexpr size_t kMaxQuadratures = 2 * kMaxOscillators;

/// A value for each quadrature in each lane.
using QuadratureLanes = std::array<PerLane<double>, kMaxQuadratures>;

struct LinearModel {
  QuadratureLanes overlaps;                           ///< (d|e_a)
  std::array<QuadratureLanes, kMaxQuadratures> gram;  ///< (e_a|e_b), for b <= a
};

/// Each oscillator's spectrum at unit amplitude, so that moving one needs one transform.
struct SpectrumCache {
  SpectrumCache(Arena& arena, const NetworkWeights& weights, size_t oscillator_count) {
    for (size_t j = 0; j < oscillator_count; ++j) {
      spectra[j] = LaneScratch::take_series(arena, 2 * weights.bins.size());
    }
  }

  std::array<Span<float>, kMaxOscillators> spectra;
};

/// Transforms oscillator `index` into the scratch, and sets its entries of the model against the
/// data, itself, and the other cached oscillators below `partner_end`.
void project_oscillator(const NetworkWeights& weights, const OscillatorLanes& oscillator,
                        size_t index, size_t partner_end, const SpectrumCache& cache,
                        const LaneScratch& scratch, LinearModel& model);

/// Copies the scratch's spectrum into the cache, in the lanes where `keep` is positive.
void keep_spectrum(const NetworkWeights& weights, const PerLane<float>& keep,
                   const LaneScratch& scratch, Span<float> cached);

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
