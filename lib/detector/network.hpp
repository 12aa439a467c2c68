#pragma once

// How a network sees a waveform: h+ + i hx at t = 0, 1 / sample_rate_hz, ..., at most a segment
// long. Of each Observation, only the PSD and the response are read.

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/band.hpp"
#include "lib/math/fourier.hpp"

namespace knell::detector {

/// (a|b) = 4 Re sum a b* / S df, of arrays over the band.
double inner_product(const Band& band, Span<const Complex> a, Span<const Complex> b,
                     Span<const double> psd_per_hz);

/// Writes the detector's signal over the band.
Status project(const Band& band, const Response& response, Span<const Complex> waveform,
               Fourier& fourier, const TransformBuffers& buffers, Span<Complex> signal_per_hz);

/// sqrt((|h+(f)|^2 + |hx(f)|^2) / 2) at an element of the band, from the DFT of a waveform.
double amplitude_per_hz(const Band& band, Span<const Complex> bins, size_t index);

/// Writes that over the band.
Status amplitude_spectrum(const Band& band, Span<const Complex> waveform, Fourier& fourier,
                          const TransformBuffers& buffers, Span<double> spectrum_per_hz);

/// The scratch that `network_snr` and `fitting_factor` need.
size_t network_scratch_size(const Band& band);

/// The optimal signal-to-noise ratio: the root of (h|h), summed over the detectors.
Result<double> network_snr(const Band& band, Span<const Observation> network,
                           Span<const Complex> waveform, Fourier& fourier, Arena scratch);

/// (a|b) / sqrt((a|a) (b|b)), each summed over the detectors, with no maximisation over time or
/// phase. kInvalidArgument if either has no power in the band.
Result<double> fitting_factor(const Band& band, Span<const Observation> network,
                              Span<const Complex> a, Span<const Complex> b, Fourier& fourier,
                              Arena scratch);

}  // namespace knell::detector
