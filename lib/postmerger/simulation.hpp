#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"

namespace knell::postmerger {

/// A numerical-relativity waveform, at four or more increasing times that need not be uniform.
struct Simulation {
  Span<const double> time_s;
  Span<const Complex> strain;  ///< h+ + i hx
};

/// How fast h+ + i hx turns from this sample to the next, if they are well under a turn apart. It
/// is positive in the model's sense.
double turning_frequency_hz(const Simulation& simulation, size_t index);

/// At any merger, h+ + i hx turns faster than this.
inline constexpr double kMinMergerFrequencyHz = 500;

/// The sample where |h| is largest (Eq. 1 of arXiv:2501.11518), among those where h turns faster
/// than kMinMergerFrequencyHz. That passes over the slow swings which integrating Psi_4 leaves at
/// a waveform's ends. kOutOfRange if there is none.
Result<size_t> merger_index(const Simulation& simulation);

/// Any slower, and a remnant's signal would be aliased.
inline constexpr double kMinResamplingRateHz = 8192;

size_t resampling_scratch_size(const Simulation& simulation);

/// Writes h+ + i hx at 0, 1 / sample_rate_hz, ... after the merger, from a cubic spline, and zeros
/// past the simulation's end. kOutOfRange below kMinResamplingRateHz.
Status resample_from_merger(const Simulation& simulation, double sample_rate_hz, Arena scratch,
                            Span<Complex> waveform);

}  // namespace knell::postmerger
