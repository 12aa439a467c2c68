#pragma once

// What the strain around a merger says of its noise.

#include <optional>

#include "capi/io/case_network.hpp"
#include "capi/io/strain_file.hpp"

namespace knell::io {

struct MeasuredNoise {
  NoiseFile noise;  ///< In even rows from 0 Hz.
  int64_t averages = 0;

  [[nodiscard]] double resolution_hz() const { return noise.frequency_hz[1]; }
};

/// Whether there is enough strain for `measure_noise`, which otherwise refuses it.
bool can_measure_noise(const StrainFile& file, const Network& network);
MeasuredNoise measure_noise(const StrainFile& file, const Network& network);

/// Whitened or filtered strain has a PSD too, but the signal in it is no longer the model's.
void require_calibrated(const MeasuredNoise& measured, const Network& network);
void require_unfiltered(const MeasuredNoise& measured, const Network& network);

/// Gating leaves zeros. Refuses them in the merger's segment, and makes the others NaN.
void mark_gated_gaps(StrainFile& file, const Network& network);

struct RaisedCurve {
  NoiseFile noise;
  double raised_hz = 0;   ///< The total width of what was raised.
  double loudest_hz = 0;  ///< Where it was raised most,
  double factor = 0;      ///< and by how much.
};

/// The curve with the lines, or other noise, that it lacks. Nothing if it lacks none.
std::optional<RaisedCurve> raise_curve(const NoiseFile& curve, const MeasuredNoise& measured,
                                       const Network& network);

/// Whether a gap or the file's end is so near the segment that the lines must stay in it.
bool keeps_lines(const StrainFile& file, const Network& network);

/// The PSD of such a segment.
NoiseFile with_leakage(const MeasuredNoise& measured, const Network& network);

}  // namespace knell::io
