#pragma once

#include "lib/mbhb/amplitude_prior.hpp"

namespace knell::mbhb {

/// Draws distance, inclination, phase and psi from their posterior, given the other parameters'
/// overlaps, by importance resampling. The angles' priors must be isotropic. Fails if the
/// distance's prior leaves the likelihood no room.
[[nodiscard]] bool draw_linear_parameters(const Overlaps& overlaps, const AmplitudePrior& prior,
                                          Random& random, Point& point);

}  // namespace knell::mbhb
