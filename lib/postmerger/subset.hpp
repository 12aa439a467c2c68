#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {

/// Some of a point's oscillators. Bit j stands for oscillator j.
using Subset = std::uint32_t;

template <class T>
using PerSubset = std::array<T, size_t{1} << kMaxOscillators>;

constexpr Subset only(size_t oscillator) { return Subset{1} << oscillator; }
constexpr Subset all_of(size_t oscillator_count) { return only(oscillator_count) - 1; }
constexpr bool holds(Subset subset, size_t oscillator) { return (subset & only(oscillator)) != 0; }
constexpr size_t size_of(Subset subset) { return static_cast<size_t>(std::popcount(subset)); }

/// Copies a subset's parameters, or their priors, and then any that all oscillators share, which
/// end a point. Returns what it wrote.
template <class T>
Span<T> copy_subset(Span<const T> point, Subset subset, Span<T> room) {
  const size_t oscillator_count = point.size() / kFieldCount;
  size_t written = 0;
  for (size_t k = 0; k < point.size(); ++k) {
    const size_t oscillator = k / kFieldCount;
    if (oscillator == oscillator_count || holds(subset, oscillator)) room[written++] = point[k];
  }
  return room.first(written);
}

}  // namespace knell::postmerger
