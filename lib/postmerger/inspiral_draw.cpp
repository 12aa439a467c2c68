#include "lib/postmerger/inspiral_draw.hpp"

#include <cmath>
#include <initializer_list>

#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"
#include "lib/postmerger/relations.hpp"

namespace knell::postmerger {
namespace {

using math::square;

constexpr double kNotStated = std::numeric_limits<double>::quiet_NaN();

constexpr double kHubbleDistanceMpc = data::kSpeedOfLightMPerS / 1000 / 67.74;
constexpr double kMatterDensity = 0.3089;  // With the massive neutrino.

/// Generous limits, which catch kilograms and keep every prediction finite.
constexpr double kLeastChirpMassMsun = 0.1;
constexpr double kLargestChirpMassMsun = 10;
constexpr double kLargestRedshift = 20;

double first_stated(std::initializer_list<double> values) {
  const auto* found = std::ranges::find_if(values, [](double x) { return !std::isnan(x); });
  return found == values.end() ? kNotStated : *found;
}

double chirp_over_total_mass(double mass_ratio) {
  return math::pow(mass_ratio / square(1 + mass_ratio), 0.6);
}

/// m2 / m1.
double mass_ratio_of(const StatedDraw& stated) {
  const double ratio = stated[kMassRatio];
  // Rounding can put a symmetric ratio just above 1/4.
  const double asymmetry = std::sqrt(std::max(1 - 4 * stated[kSymmetricMassRatio], 0.0));
  return first_stated({stated[kMass2] / stated[kMass1], stated[kSourceMass2] / stated[kSourceMass1],
                       ratio > 1 ? 1 / ratio : ratio, (1 - asymmetry) / (1 + asymmetry)});
}

/// In one frame, whose quantities start at `chirp_mass`.
double chirp_mass_of(const StatedDraw& stated, InspiralQuantity chirp_mass) {
  const auto in_frame = [&](InspiralQuantity quantity) { return stated[chirp_mass + quantity]; };
  const double ratio = mass_ratio_of(stated);
  const double total_msun = first_stated({in_frame(kTotalMass), in_frame(kMass1) * (1 + ratio)});
  return first_stated({in_frame(kChirpMass), total_msun * chirp_over_total_mass(ratio)});
}

/// Of the integral of H0 / H over z, written in s = 1 / sqrt(1 + z), where it is nearly constant.
double comoving_integrand(double s) {
  return 2 / std::sqrt(kMatterDensity + (1 - kMatterDensity) * square(s * s * s));
}

/// In Hubble distances, by Simpson's rule.
double comoving_distance(double redshift) {
  constexpr int kIntervals = 16;
  const double step = (1 - 1 / std::sqrt(1 + redshift)) / kIntervals;
  double sum = 0;
  for (int i = 0; i <= kIntervals; ++i) {
    const double weight = i == 0 || i == kIntervals ? 1 : 2 + 2 * (i % 2);
    sum += weight * comoving_integrand(1 - i * step);
  }
  return sum * step / 3;
}

}  // namespace

Status InspiralDraw::validate() const {
  const bool valid = chirp_mass_msun >= kLeastChirpMassMsun &&
                     chirp_mass_msun <= kLargestChirpMassMsun && mass_ratio > 0 && redshift >= 0 &&
                     redshift <= kLargestRedshift && weight >= 0 &&
                     std::isfinite(mass_ratio + lambda_tilde + weight);
  if (!valid) return Error::kInvalidArgument;
  return Ok{};
}

double InspiralDraw::mean_mass_msun() const {
  if (mass_ratio == 1) return equal_mass_msun(chirp_mass_msun);
  return chirp_mass_msun / chirp_over_total_mass(mass_ratio) / 2;
}

double redshift_at(double luminosity_distance_mpc) {
  constexpr int kNewtonSteps = 7;
  const double target = luminosity_distance_mpc / kHubbleDistanceMpc;
  double z = target;
  for (int step = 0; step < kNewtonSteps; ++step) {
    const double hubble_rate =
        std::sqrt(kMatterDensity * (1 + z) * square(1 + z) + (1 - kMatterDensity));
    const double comoving = comoving_distance(z);
    z -= ((1 + z) * comoving - target) / (comoving + (1 + z) / hubble_rate);
  }
  return z;
}

double redshift_of(const StatedDraw& stated) {
  const double stretch =
      chirp_mass_of(stated, kChirpMass) / chirp_mass_of(stated, kSourceChirpMass);
  const double implied = first_stated({stated[kRedshift], std::max(stretch - 1, 0.0)});
  return std::isnan(implied) ? redshift_at(stated[kLuminosityDistanceMpc]) : implied;
}

InspiralDraw inspiral_draw(const StatedDraw& stated, double known_redshift) {
  const double own_redshift = redshift_of(stated);
  const double redshift = first_stated({known_redshift, own_redshift});
  const double source_msun = chirp_mass_of(stated, kSourceChirpMass);
  // The redshifted mass is the one that was measured.
  const double redshifted_msun =
      first_stated({chirp_mass_of(stated, kChirpMass), source_msun * (1 + own_redshift)});
  const double ratio = mass_ratio_of(stated);
  const double from_stars = lambda_tilde_of({1, stated[kLambda1]}, {ratio, stated[kLambda2]});
  return {.chirp_mass_msun = first_stated({redshifted_msun / (1 + redshift), source_msun}),
          .mass_ratio = first_stated({ratio, 1}),
          .lambda_tilde = first_stated({stated[kLambdaTilde], from_stars}),
          .redshift = redshift,
          .weight = first_stated({stated[kWeight], 1})};
}

}  // namespace knell::postmerger
