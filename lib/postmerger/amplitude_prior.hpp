#pragma once

#include "lib/math/prior.hpp"
#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {

/// One oscillator's priors on log10 A and psi, rewritten so that c = A exp(i psi) can be
/// integrated out.
///
/// Give the oscillator a scale s with |c|^2 / s^2 ~ Exp(1). The joint density of c and log10 s is
/// then CN(c; 0, s^2) times 2 pi p(psi) p(log10 |c|). So at fixed s the prior on c is Gaussian, up
/// to a factor that is constant inside the usual uniform priors. A hidden oscillator is one of
/// small s, and a loud one is one of large s: both are drawn exactly.
class AmplitudePrior {
 public:
  /// Whether an oscillator's priors (in Field order) give c a density in the plane.
  static bool applies_to(Span<const Prior> priors);
  /// Whether the factor is constant, so that every draw inside the bounds is accepted.
  static bool is_flat(Span<const Prior> priors);

  AmplitudePrior() = default;
  AmplitudePrior(Span<const Prior> priors, double strain_unit);

  /// The *scale coordinate* is log10 s, shifted and scaled to be near N(0, 1) under the prior.
  /// Draws it for an amplitude, from a uniform on (0, 1).
  void draw_scale_coordinates(Span<const double> log10_amplitudes, Span<double> uniforms) const;

  [[nodiscard]] double log10_scale(double coordinate) const {
    return scale_centre_ + scale_spread_ * coordinate;
  }
  [[nodiscard]] double scale_coordinate(double log10_scale) const {
    return (log10_scale - scale_centre_) / scale_spread_;
  }

  /// Scale coordinates become the standard deviation s / sqrt 2 of Re c and Im c, in strain units.
  void to_widths(Span<double> scale_coordinates) const;

  /// A width that suits the loudest oscillators that the prior allows.
  [[nodiscard]] double loud_width() const;

  /// Roughly where the scale coordinate lies for an amplitude near `c`; 0 means a hidden one.
  [[nodiscard]] Prior guess_scale_coordinate(Complex c) const;

  /// ln of the factor, as a density in the scale coordinate. `c` is in strain units.
  [[nodiscard]] double log_factor(Complex c) const {
    if (!flat_) return general_log_factor(c);
    const double power = std::norm(c);
    return power > min_power_ && power < max_power_ ? flat_log_factor_ : -math::kInfinity;
  }

  [[nodiscard]] double log10_amplitude(Complex c) const;
  /// The argument of `c`, on the turn that the phase's prior covers.
  [[nodiscard]] double phase(Complex c) const;

 private:
  [[nodiscard]] double general_log_factor(Complex c) const;

  Prior amplitude_;
  Prior phase_;
  bool flat_ = false;
  double log10_unit_ = 0;
  double scale_centre_ = 0;
  double scale_spread_ = 0;
  double min_power_ = 0;
  double max_power_ = 0;
  double flat_log_factor_ = 0;
};

}  // namespace knell::postmerger
