#pragma once

// Simulated spectra of A and E, on the bins (first_bin + i) / duration_s.

#include <cstdint>

#include "lib/mbhb/signal.hpp"

namespace knell::mbhb {

/// The signal in the channel that has these weights on X, Y and Z, with the observatory's time
/// origin and earliest time.
Status channel_spectrum(const Observatory& observatory, const Point& point,
                        const detector::Vector3& weights, double duration_s, size_t first_bin,
                        Span<Complex> spectrum_per_hz);

/// Likewise in A and E.
Status signal_spectrum(const Observatory& observatory, const Point& point, double duration_s,
                       size_t first_bin, Span<Complex> a_per_hz, Span<Complex> e_per_hz);

/// Adds Gaussian noise to both channels, but none where the PSD is infinite.
Status add_spectrum_noise(Span<const double> psd_per_hz, double duration_s, std::uint64_t seed,
                          Span<Complex> a_per_hz, Span<Complex> e_per_hz);

}  // namespace knell::mbhb
