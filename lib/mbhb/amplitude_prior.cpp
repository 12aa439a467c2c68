#include "lib/mbhb/amplitude_prior.hpp"

#include <cmath>

#include "lib/math/statistics.hpp"

namespace knell::mbhb {
namespace {

/// The mean of ln s under an isotropic prior, about -ln d.
constexpr double kScaleOffset = -1.5;

/// The mean and the standard deviation of ln(s / |z|), which has a Gumbel distribution.
constexpr double kGumbelMean = 0.289;
constexpr double kGumbelSpread = 0.641;

Prior stand_in(Parameter parameter, double value, double snr) {
  const double width = 0.5 / std::max(snr, 5.0);
  if (parameter == kDistance) return Prior::normal(value, width * value, value / 2, 2 * value);
  if (parameter == kInclination) return Prior::normal(value, 2 * width, 0, math::kPi);
  return Prior::normal(value, width, value - 0.7, value + 0.7);
}

}  // namespace

AmplitudePrior::AmplitudePrior(Span<const Prior> priors, double snr) {
  copy(priors, priors_);
  for (const Parameter parameter : kLinearParameters) {
    if (priors[parameter].kind != Prior::Kind::kFixed) continue;
    is_fixed_[parameter] = has_fixed_ = true;
    priors_[parameter] = stand_in(parameter, priors[parameter].minimum, snr);
  }
  phase_middle_ = (priors_[kPhase].minimum + priors_[kPhase].maximum) / 2;
  polarisation_middle_ = (priors_[kPolarisation].minimum + priors_[kPolarisation].maximum) / 2;
  scale_centre_ = kScaleOffset - math::log(priors_[kDistance].value_at(0));
  loud_scale_ = 1 / priors_[kDistance].value_at(-3);
}

std::array<double, 2> AmplitudePrior::scales(Span<const double> coordinates) const {
  std::array<double, 2> values = {scale_centre_ + kScaleSpread * coordinates[0],
                                  scale_centre_ + kScaleSpread * coordinates[1]};
  math::exp(values, absl::MakeSpan(values));
  return values;
}

double AmplitudePrior::scale_coordinate(double scale) const {
  return (math::log(scale) - scale_centre_) / kScaleSpread;
}

void AmplitudePrior::draw_scale_coordinates(const Amplitudes& z, Random& random,
                                            Span<double> coordinates) const {
  for (size_t k = 0; k < z.size(); ++k) {
    const double scale_squared = (std::norm(z[k]) + 1e-200) / -math::log(random.uniform());
    coordinates[k] = (math::log(scale_squared) / 2 - scale_centre_) / kScaleSpread;
  }
}

Prior AmplitudePrior::guess_scale_coordinate(Complex mean, double variance) const {
  // An amplitude that may be zero has a long tail of small scales.
  const double doubt = variance / (variance + std::norm(mean) / 4);
  const double log_scale = math::log(std::norm(mean) + variance) / 2 + kGumbelMean - doubt;
  return Prior::normal((log_scale - scale_centre_) / kScaleSpread,
                       (kGumbelSpread + doubt) / kScaleSpread);
}

AmplitudePrior::Copies AmplitudePrior::copies_of(double phase, double polarisation) const {
  Copies copies{};
  std::array<double, 4> phases{}, polarisations{}, phase_logs{}, polarisation_logs{};
  for (size_t j = 0; j < 4; ++j) {
    const double turn = static_cast<double>(j) * math::kPi / 2;
    phases[j] = math::nearest_turn(phase + turn, phase_middle_);
    polarisations[j] = math::nearest_turn(polarisation + turn, polarisation_middle_);
    phase_logs[j] = priors_[kPhase].log_density(phases[j]);
    polarisation_logs[j] = priors_[kPolarisation].log_density(polarisations[j]);
  }
  // Both turn by quarters, and the two counts have the same parity.
  for (size_t i = 0; i < 8; ++i) {
    const size_t j = i / 2;
    const size_t m = j % 2 + 2 * (i % 2);
    copies.phase[i] = phases[j];
    copies.polarisation[i] = polarisations[m];
    copies.density[i] = phase_logs[j] + polarisation_logs[m];
  }
  math::exp(copies.density, absl::MakeSpan(copies.density));
  return copies;
}

// With r+- = sqrt |z+-| = (1 +- cos iota) / (2 sqrt d), r+ + r- = 1 / sqrt d and r- / r+ =
// tan^2(iota / 2).
void AmplitudePrior::write_parameters(const Amplitudes& z, double uniform,
                                      Span<double> point) const {
  const double plus = std::sqrt(std::sqrt(std::norm(z[0])));
  const double minus = std::sqrt(std::sqrt(std::norm(z[1])));
  point[kDistance] = 1 / math::square(plus + minus);
  point[kInclination] = 2 * math::atan2(std::sqrt(minus), std::sqrt(plus));
  const double plus_angle = math::atan2(z[0].imag(), z[0].real());
  const double minus_angle = math::atan2(z[1].imag(), z[1].real());
  const Copies copies = copies_of(-(plus_angle + minus_angle) / 4, (plus_angle - minus_angle) / 4);
  double rest = uniform * math::sum(copies.density);
  size_t chosen = 0;
  while (chosen < 7 && (rest -= copies.density[chosen]) >= 0) ++chosen;
  point[kPhase] = copies.phase[chosen];
  point[kPolarisation] = copies.polarisation[chosen];
}

// The density of z is sum p(phase) p(psi) / 8 times p(d) p(cos iota) d^2 / (r+ r-)^3, and each
// scale brings 2 pi |z|^2. Here r+ r- = sin^2 iota / (4 d).
double AmplitudePrior::log_factor(Span<const double> point) const {
  const double angles = math::sum(copies_of(point[kPhase], point[kPolarisation]).density) / 8;
  const double jacobian = point[kDistance] * math::sin(point[kInclination]) / 4;
  return math::log(angles * jacobian * math::square(math::kTwoPi * kScaleSpread)) +
         priors_[kDistance].log_density(point[kDistance]) +
         priors_[kInclination].log_density(point[kInclination]);
}

Amplitudes AmplitudePrior::true_amplitudes(const Amplitudes& z, Span<const double> point) const {
  if (!has_fixed_) return z;
  Point fixed{};
  for (const Parameter parameter : kLinearParameters) {
    fixed[parameter] = is_fixed_[parameter] ? priors_[parameter].mean : point[parameter];
  }
  return amplitudes_of(fixed);
}

}  // namespace knell::mbhb
