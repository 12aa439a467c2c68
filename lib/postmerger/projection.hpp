#pragma once

// Inner products of oscillators with the data and with each other, for one particle in each SIMD
// lane. A complex series u stands for two *quadratures*, the waveforms h+ + i hx = u and i u.

#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

/// An oscillator times (t / kTimeUnitS)^p, for p below this, spans its derivatives.
inline constexpr size_t kTimePowerCount = 3;
inline constexpr double kTimeUnitS = 1e-3;
inline constexpr size_t kMaxPartners = kMaxOscillators * kTimePowerCount;

struct Projection {
  using Pair = std::array<PerLane<double>, 2>;

  Pair data;  ///< (d|quadrature a)
  /// partners[k][a][b] = (quadrature a|partner k's quadrature b)
  std::array<std::array<Pair, 2>, kMaxPartners> partners;
};

/// Room to keep one spectrum for later products.
inline Span<float> take_spectrum(Arena& arena, const NetworkWeights& weights) {
  return LaneScratch::take_series(arena, 2 * weights.bins.size());
}

enum class Keep : bool { kNo, kYes };

/// Transforms the oscillator times a power of t into the scratch, and projects it on the data and
/// on kept spectra. It stands in for the partner at `own_index`, and if it is kept, replaces it.
void project_oscillator(const NetworkWeights& weights, const OscillatorLanes& oscillator,
                        size_t time_power, Span<const Span<float>> partners, size_t own_index,
                        Keep keep, const LaneScratch& scratch, Projection& projection);

/// Copies the scratch's spectrum to `kept`, in the lanes where `keep` is positive.
void keep_spectrum(const NetworkWeights& weights, const PerLane<float>& keep,
                   const LaneScratch& scratch, Span<float> kept);

/// Projection::data for a merger at `times_s`, of the scratch's spectrum or of each kept one. They
/// write two overlaps for each spectrum.
void overlap_fresh(const NetworkWeights& weights, const PerLane<double>& times_s,
                   const LaneScratch& scratch, Span<PerLane<double>> overlaps);
void overlap_kept(const NetworkWeights& weights, const PerLane<double>& times_s,
                  Span<const Span<float>> spectra, Span<PerLane<double>> overlaps);

}  // namespace knell::postmerger
