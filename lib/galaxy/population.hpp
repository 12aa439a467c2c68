#pragma once

// The Galaxy's double white dwarfs, with the masses and the disc of Korol et al. (2022,
// arXiv:2109.10972), and the frequencies of a steady stream that gravitational waves drive inward.

#include <cstdint>

#include "lib/galaxy/binary.hpp"

namespace knell::galaxy {

inline constexpr Range kPopulationBandHz = {1e-4, 2e-2};

/// Members `first`, `first + 1`, ... of the endless population that the seed stands for.
void draw_binaries(std::uint64_t seed, std::uint64_t first, Span<Binary> binaries);

}  // namespace knell::galaxy
