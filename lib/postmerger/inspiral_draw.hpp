#pragma once

// One draw of the inspiral's posterior, from the ways in which samplers state it.

#include <array>

#include "lib/base/result.hpp"
#include "lib/base/span.hpp"

namespace knell::postmerger {

struct InspiralDraw {
  double chirp_mass_msun = 0;  ///< In the source's frame.
  double mass_ratio = 1;
  double lambda_tilde = 0;  ///< Any finite number: a draw that has no tides has no remnant.
  double redshift = 0;
  double weight = 1;

  Status validate() const;
  [[nodiscard]] double mean_mass_msun() const;
};

/// What a sampler may state. Star 1 is the heavier, unless both masses are given.
enum InspiralQuantity : size_t {
  kChirpMass,  ///< These four are redshifted, as the detector sees them, in solar masses.
  kTotalMass,
  kMass1,
  kMass2,
  kSourceChirpMass,
  kSourceTotalMass,
  kSourceMass1,
  kSourceMass2,
  kMassRatio,  ///< Either way up.
  kSymmetricMassRatio,
  kLambdaTilde,
  kLambda1,
  kLambda2,
  kRedshift,
  kLuminosityDistanceMpc,
  kWeight,
  kInspiralQuantityCount,
};

/// NaN for what is not stated.
using StatedDraw = std::array<double, kInspiralQuantityCount>;

/// NaN for what does not follow from the statement, except that the stars are then equal and the
/// weight is 1. A redshift that is not NaN overrides the draw's own, as a host galaxy's would.
InspiralDraw inspiral_draw(const StatedDraw& stated, double known_redshift);

/// The redshift that the statement holds or implies, or NaN.
double redshift_of(const StatedDraw& stated);

/// In the flat cosmology of Planck 2015, which is the default of bilby and PESummary.
double redshift_at(double luminosity_distance_mpc);

}  // namespace knell::postmerger
