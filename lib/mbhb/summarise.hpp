#pragma once

#include "lib/mbhb/chirp_fit.hpp"
#include "lib/mbhb/summary.hpp"

namespace knell::mbhb {

/// Reduces what a ChirpFit leaves to a Summary. Near the fit, a signal differs from it linearly in
/// the Chirp's coordinates, and by a smooth response that the sky sets. The least-squares estimates
/// of both hold nearly all that the data say. `fit` is first moved closer to them.
Result<Summary> summarise(ChirpFit& fit);

}  // namespace knell::mbhb
