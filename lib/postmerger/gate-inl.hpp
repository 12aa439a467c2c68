// A waveform's products with the gates' hidden modes (gate.hpp), with one point in each SIMD lane.

#if defined(KNELL_POSTMERGER_GATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_POSTMERGER_GATE_INL
#undef KNELL_POSTMERGER_GATE_INL
#else
#define KNELL_POSTMERGER_GATE_INL
#endif

#include "lib/math/lane_fft-inl.hpp"
#include "lib/postmerger/network_weights.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

/// Writes the waveform's product with each mode, after the room that its transform takes.
inline void append_hidden_modes(const postmerger::NetworkWeights& weights, LaneSeries series) {
  using postmerger::kModeGroup;
  for (size_t first = 0; first < weights.hidden_modes.count(); first += kModeGroup) {
    const Rows<const float> modes = weights.hidden_modes.slice(first, kModeGroup);
    ComplexFloats sums[kModeGroup];
    for (ComplexFloats& sum : sums) sum = {splat(0.0F), splat(0.0F)};
    for (size_t n = 0; n < modes.width(); ++n) {
      const ComplexFloats sample = series[n];
      HWY_UNROLL(6)
      for (size_t k = 0; k < kModeGroup; ++k) {
        const Floats weight = splat(modes[k][n]);
        sums[k] = {hn::MulAdd(weight, sample.re, sums[k].re),
                   hn::MulAdd(weight, sample.im, sums[k].im)};
      }
    }
    for (size_t k = 0; k < kModeGroup; ++k) series.set(weights.fft.size() + first + k, sums[k]);
  }
}

/// Turns a waveform into all that `weights.bins` read.
inline void transform_waveform(const postmerger::NetworkWeights& weights, LaneSeries series) {
  append_hidden_modes(weights, series);
  transform_zero_padded(weights.fft, series);
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
