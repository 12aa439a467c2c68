#pragma once

#include "lib/math/prior.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::mbhb {

/// Table 1 of Liang et al., arXiv:2407.07125, in the order of `Parameter`.
inline constexpr std::array<Prior, kParameterCount> kPaperPriors = {
    Prior::uniform(1e5, 1e6),
    Prior::uniform(0.1, 1),
    Prior::uniform(-1, 1),
    Prior::uniform(-1, 1),
    Prior::uniform(-864, 864),  // 0.01 day
    Prior::periodic(0, math::kTwoPi),
    Prior::uniform(6e3, 1e5),
    Prior::sine(),
    Prior::cosine(),
    Prior::periodic(0, math::kTwoPi),
    Prior::periodic(0, math::kPi)};

}  // namespace knell::mbhb
