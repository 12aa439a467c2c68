#pragma once

// A likelihood that does not depend on what the strain holds before the merger.
//
// Dividing by the PSD spreads a signal in time, so the inspiral overlaps templates that start where
// it ends. A *gate* marginalises over every sample up to the merger's. What is left is the
// likelihood of the later samples under their own covariance C, a Toeplitz matrix. In the band that
// is an inner product (a|Q b), where Q cuts a spectrum's series, applies 1 / C and multiplies by
// the PSD. Q d is the gated and inpainted data.
//
// 1 - Q has a low rank on damped oscillators, since it acts only on how they start. So
//
//   (d|Q h) - (h|Q h) / 2 = (Q d|h) - (h|h) / 2 + sum_k (u_k|h)^2 / 2,
//
// with about ten *hidden modes* u_k. Leaving out the rest can only lower the likelihood.

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/conditioning.hpp"

namespace knell::postmerger {

inline constexpr size_t kMaxHiddenModes = 24;

/// What one detector's gate adds to its Observation of Q d.
struct Gate {
  /// (u_k|h) is row k times the detector's strain, at each sample from the merger on.
  Rows<const double> hidden_modes;
  double data_power = 0;          ///< (d|Q d)
  double degrees_of_freedom = 0;  ///< About its mean for noise.
};

struct GateSettings {
  double time_s = 0;  ///< Of the merger, after the one that the response is for.
  /// Of all that precedes the merger. A louder inspiral takes a firmer gate, which costs more SNR.
  double inspiral_snr = 0;
  detector::Conditioning conditioning;
};

size_t gate_scratch_size(const detector::Band& band);

/// Writes Q d over the band. The result's modes are the first rows of `hidden_modes`, which has
/// kMaxHiddenModes rows of half a segment.
Result<Gate> make_gate(const detector::Band& band, const detector::Observation& observation,
                       const GateSettings& settings, Fourier& fourier, Arena scratch,
                       Span<Complex> gated_per_hz, Rows<double> hidden_modes);

}  // namespace knell::postmerger
