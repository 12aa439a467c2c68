#pragma once

#include <array>

#include "lib/postmerger/network_weights.hpp"
#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {

/// A value for each SIMD lane. Only the first `math::lane_count()` are in use.
template <class T>
using PerLane = std::array<T, math::kMaxLanes>;

/// Copies a column of at most kMaxLanes rows into lanes, and returns those in use.
inline Span<double> gather(Rows<const double> rows, size_t column, PerLane<double>& lanes) {
  for (size_t lane = 0; lane < rows.count(); ++lane) lanes[lane] = rows[lane][column];
  return {lanes.data(), rows.count()};
}

/// One oscillator in each lane, indexed by Field.
using OscillatorLanes = std::array<PerLane<double>, kFieldCount>;

/// Oscillators are made in blocks of this many samples, each started from double precision.
inline constexpr size_t kBlockLength = 32;

/// One worker's memory for making and transforming a waveform in each lane.
struct LaneScratch {
  LaneScratch(Arena& arena, const NetworkWeights& weights)
      : series(take_series(arena, weights.fft.size() + weights.hidden_modes.count())),
        block_starts(take_series(arena, weights.fft.size() / 2 / kBlockLength)),
        block_ratios(take_series(arena, weights.fft.size() / 2 / kBlockLength)),
        chirp(take_series(arena, kBlockLength)),
        powers(arena.take_uninitialised<float>((weights.fft.size() / 2 + 1) * math::kMaxLanes)) {}

  static Span<float> take_series(Arena& arena, size_t length) {
    return arena.take_uninitialised<float>(2 * length * math::kMaxLanes);
  }

  Span<float> series;
  Span<float> block_starts;
  Span<float> block_ratios;
  Span<float> chirp;
  Span<float> powers;
};

}  // namespace knell::postmerger
