#pragma once

#include "lib/math/fourier.hpp"

namespace knell::postmerger {

/// The complex numbers of scratch that a waveform of so many samples needs.
size_t spectral_peak_scratch_size(size_t sample_count);

/// Where |transform of h+ + i hx| is largest between two frequencies, for any sampled waveform.
/// `Likelihood::spectral_peaks` is the fast form for the model's own.
double spectral_peak_hz(Span<const Complex> waveform, double sample_rate_hz, double minimum_hz,
                        double maximum_hz, Fourier& fourier, Span<Complex> scratch);

}  // namespace knell::postmerger
