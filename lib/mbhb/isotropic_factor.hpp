#pragma once

#include <cmath>

#include "lib/mbhb/amplitude_prior.hpp"

namespace knell::mbhb {

/// Whether the priors favour no orientation of the source.
inline bool is_isotropic(const AmplitudePrior& prior) {
  // A half turn of either angle leaves the signal as it is.
  const auto covers_half_turns = [](const Prior& angle) {
    const double width = angle.maximum - angle.minimum;
    return (angle.kind == Prior::Kind::kUniform || angle.kind == Prior::Kind::kPeriodic) &&
           (width == math::kPi || width == math::kTwoPi);
  };
  return !prior.has_stand_ins() && prior.prior(kInclination) == Prior::sine() &&
         covers_half_turns(prior.prior(kPhase)) && covers_half_turns(prior.prior(kPolarisation));
}

/// The factor of AmplitudePrior::log_factor then needs none of the angles. With r = sqrt |z| and
/// d = 1 / (r+ + r-)^2, it is kScaleSpread^2 p(d) d^2 r+ r- / 2.
inline double isotropic_factor(const Amplitudes& z, const Prior& distance_prior) {
  const double plus = std::sqrt(std::sqrt(std::norm(z[0])));
  const double minus = std::sqrt(std::sqrt(std::norm(z[1])));
  const double distance_mpc = 1 / math::square(plus + minus);
  if (!(distance_mpc >= distance_prior.minimum && distance_mpc <= distance_prior.maximum)) return 0;
  const double density = distance_prior.kind == Prior::Kind::kUniform
                             ? 1 / (distance_prior.maximum - distance_prior.minimum)
                             : math::exp(distance_prior.log_density(distance_mpc));
  return math::square(AmplitudePrior::kScaleSpread * distance_mpc) * density * plus * minus / 2;
}

}  // namespace knell::mbhb
