#pragma once

// The waveform without the response, and the response without the waveform, for the flow's summary.

#include "lib/mbhb/grid.hpp"

namespace knell::mbhb {

/// One bin of kBundleSize binaries' waveforms (see Carrier), at 1 Mpc and never cut off.
struct Carriers {
  std::array<double, kBundleSize> amplitude_per_hz, phase_rad, time_s;
};

/// Only the masses and spins of the points are read, and there are at most kBundleSize of them.
void trace_carriers(Rows<const double> points, Span<const Bin> bins, Span<Carriers> carriers);

/// A wave from a place in the detector's frame, with the circular polarisation that W+ hears best
/// from the north.
struct CircularProbe {
  double latitude_rad, longitude_rad;
  double arm_phase_rad;  ///< 2 pi f L.
};

using ChannelPair = std::array<Complex, 2>;

/// A and E of a triangle at rest, without the common factor.
std::array<ChannelPair, kBundleSize> respond_at_rest(
    const std::array<CircularProbe, kBundleSize>& probes);

/// W+- = (X + w^+-1 Y + w^+-2 Z) / sqrt 3 with w = exp(2 pi i / 3), from A and E. A third of a
/// turn of the source multiplies them by w^+-1, and a mirror swaps them.
inline ChannelPair circular_channels(const ChannelPair& a_and_e) {
  const auto [a, e] = a_and_e;
  const Complex even = (e - std::numbers::sqrt3 * a) / (2 * std::numbers::sqrt2);
  const Complex odd = Complex(0, -1) * (a + std::numbers::sqrt3 * e) / (2 * std::numbers::sqrt2);
  return {even + odd, even - odd};
}

}  // namespace knell::mbhb
