#pragma once

#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/amplitudes.hpp"

namespace knell::mbhb {

inline constexpr std::array kLinearParameters = {kPhase, kDistance, kInclination, kPolarisation};

/// The priors on distance, inclination, phase and psi, rewritten so that z+- can be integrated out.
///
/// Their density goes as |z|^(-3/2) near zero, where a source is face-on, so a Gaussian is a poor
/// proposal. Give each z a scale s with |z|^2 / s^2 ~ Exp(1). The joint density of z and ln s is
/// then CN(z; 0, s^2) times a factor that is bounded and smooth.
///
/// A fixed parameter would confine z to a surface. It gets a stand-in instead, about as narrow as
/// the likelihood, which is drawn with z. The likelihood itself is taken at the fixed value.
class AmplitudePrior {
 public:
  /// Of ln s, under an isotropic prior.
  static constexpr double kScaleSpread = 2;

  AmplitudePrior(Span<const Prior> priors, double snr);

  /// The prior of a linear parameter, or of its stand-in.
  [[nodiscard]] const Prior& prior(Parameter parameter) const { return priors_[parameter]; }

  [[nodiscard]] bool has_stand_ins() const { return has_fixed_; }

  /// *Scale coordinates* are ln s, shifted and scaled to be near N(0, 1) under the prior.
  [[nodiscard]] std::array<double, 2> scales(Span<const double> coordinates) const;
  [[nodiscard]] double scale_coordinate(double scale) const;
  void draw_scale_coordinates(const Amplitudes& z, Random& random, Span<double> coordinates) const;
  /// Roughly where a scale coordinate lies, for z = mean + CN(0, variance).
  [[nodiscard]] Prior guess_scale_coordinate(Complex mean, double variance) const;
  /// A scale that suits the nearest sources.
  [[nodiscard]] double loud_scale() const { return loud_scale_; }

  /// Writes the linear parameters that give z, choosing among their symmetric copies by the priors.
  void write_parameters(const Amplitudes& z, double uniform, Span<double> point) const;

  /// ln of the factor, as a density in the scale coordinates.
  [[nodiscard]] double log_factor(Span<const double> point) const;

  /// The amplitudes with the fixed values in place of their stand-ins.
  [[nodiscard]] Amplitudes true_amplitudes(const Amplitudes& z, Span<const double> point) const;

 private:
  /// The eight (phase, psi) within a turn of each that give one signal, and their prior densities.
  struct Copies {
    std::array<double, 8> phase, polarisation, density;
  };
  [[nodiscard]] Copies copies_of(double phase, double polarisation) const;

  std::array<Prior, kParameterCount> priors_;
  std::array<bool, kParameterCount> is_fixed_{};
  bool has_fixed_ = false;
  double phase_middle_, polarisation_middle_;
  double scale_centre_, loud_scale_;
};

}  // namespace knell::mbhb
