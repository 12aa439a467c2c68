#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"

namespace knell::math {

/// The most floats in a vector of any target. Scratch for lane-batched kernels is sized for it.
inline constexpr size_t kMaxLanes = 16;

/// The floats in a vector of the target in use: how many points a lane-batched kernel takes.
size_t lane_count();

/// The tables of an FFT that transforms one series in each SIMD lane (see lane_fft-inl.hpp).
struct LaneFftPlan {
  /// `size` is a multiple of 32, and `is_smooth`.
  LaneFftPlan(Arena& arena, size_t size)
      : twiddles(arena.take<std::complex<float>>(size)),
        positions(arena.take<std::uint32_t>(size)) {}

  /// Whether a positive size has no prime factors but 2, 3 and 5.
  static bool is_smooth(size_t size);

  /// Of the pass over a block of this size, once the first two passes have taken out 2 and 4.
  static constexpr size_t next_radix(size_t block) {
    if (block % 3 == 0) return 3;
    if (block % 5 == 0) return 5;
    return block % 4 == 0 ? 4 : 2;
  }

  void initialise();

  [[nodiscard]] size_t size() const { return twiddles.size(); }

  Span<std::complex<float>> twiddles;  ///< exp(-2 pi i k / size)
  Span<std::uint32_t> positions;       ///< Where the transform leaves bin k.
};

}  // namespace knell::math
