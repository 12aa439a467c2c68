#pragma once

// Simulated TDI time series. They are slices of longer ones, so nothing in them is periodic.

#include <array>
#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/detector/tdi_noise.hpp"
#include "lib/math/fourier.hpp"
#include "lib/mbhb/signal.hpp"

namespace knell::mbhb {

struct Sampling {
  double start_s = 0;
  double step_s = 0;
  size_t count = 0;
};

/// X, Y and Z, or A and E with the third left empty. Each has `Sampling::count` samples.
using Channels = std::array<Span<double>, 3>;

/// 2 or 3, or kSizeMismatch.
Result<size_t> channel_count(const Sampling& sampling, const Channels& channels);

/// The longer series may have this many samples. Past it, the functions below give kOutOfRange.
inline constexpr size_t kMaxSimulatedSamples = size_t{1} << 25;

Result<size_t> signal_series_scratch_size(const Observatory& observatory, const Point& point,
                                          const Sampling& sampling);

/// Writes the signal, which is whole up to 0.9 of the Nyquist frequency and has nothing above that
/// frequency itself. The observatory's time origin and earliest time are not used.
Status signal_series(const Observatory& observatory, const Point& point, const Sampling& sampling,
                     Fourier& fourier, Arena scratch, const Channels& channels);

Result<size_t> noise_series_scratch_size(const Sampling& sampling);

/// Adds Gaussian noise, but none to A and E outside a table. One seed gives the same A and E with
/// two channels or three.
Status add_series_noise(const detector::TdiNoise& noise, const Sampling& sampling,
                        std::uint64_t seed, Fourier& fourier, Arena scratch,
                        const Channels& channels);

}  // namespace knell::mbhb
