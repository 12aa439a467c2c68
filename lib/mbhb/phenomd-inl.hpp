// IMRPhenomD (Husa et al., Phys. Rev. D 93, 044006; Khan et al., Phys. Rev. D 93, 044007), as
// LALSimulation evaluates it. Lanes may differ in the binary, in the frequency, or in both.
// G = c = 1, and the frequency is x = M f.

#if defined(KNELL_MBHB_PHENOMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MBHB_PHENOMD_INL
#undef KNELL_MBHB_PHENOMD_INL
#else
#define KNELL_MBHB_PHENOMD_INL
#endif

#include "lib/mbhb/phenomd_coefficients-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE::phenomd {

inline constexpr double kAmplitudeJoin = 0.014;
inline constexpr double kPhaseJoin = 0.018;
inline constexpr double kHighestFrequency = 0.2;

/// The powers of a number that the model needs. Those of M f are products of those of M and of f,
/// so a grid's own are computed once.
struct Powers {
  Real x, log, cube_root, inverse_cube_root, three_quarters, minus_seven_sixths;

  static Powers of(Real x) {
    const Real log = log_lanes(x.lanes);
    const Real root = exp_lanes((log / 3).lanes);
    const Real inverse = 1 / root;
    return {x, log, root, inverse, sqrt(x * sqrt(x)), cube(inverse) * sqrt(inverse)};
  }

  HWY_INLINE Powers operator*(const Powers& other) const {
    return {x * other.x,
            log + other.log,
            cube_root * other.cube_root,
            inverse_cube_root * other.inverse_cube_root,
            three_quarters * other.three_quarters,
            minus_seven_sixths * other.minus_seven_sixths};
  }
};

/// A function of x, and its derivative.
struct Curve {
  Real value, slope;
};

/// What is added to a region's phase to join it to the others, and to set the origin.
struct Line {
  Line() : offset(0), tilt(0) {}

  Real offset, tilt;

  [[nodiscard]] HWY_INLINE Curve added_to(Curve curve, Real x) const {
    return {curve.value + fused(tilt, x, offset), curve.slope + tilt};
  }

  /// Adds the line that takes the curve `from` to the curve `to` at x.
  void add_match(Curve from, Curve to, Real x) {
    const Real turn = to.slope - from.slope;
    offset = offset + (to.value - from.value - turn * x);
    tilt = tilt + turn;
  }
};

/// Eq. 27 and 28: TaylorF2, and four fitted terms.
class InspiralPhase {
 public:
  explicit InspiralPhase(const Binary& binary) {
    const PostNewtonianPhase pn(binary);
    const Real scale = 3 / (128 * binary.eta);
    constexpr double kTail = -6848.0 / 21;
    // With v = (pi x)^(1/3), ln(4 v) is this plus ln(x) / 3. Constant terms do not matter.
    constexpr double kLogFourV = 2 * std::numbers::ln2 + kLogPi / 3;
    terms_ = {scale / pi_thirds(5),
              0,
              scale * pn.p2 / pi_thirds(3),
              scale * pn.p3 / pi_thirds(2),
              scale * pn.p4 / pi_thirds(1),
              0,
              scale * (pn.p6 + kTail * kLogFourV) * pi_thirds(1),
              scale * pn.p7 * pi_thirds(2),
              binary.fit(data::kSigma1) / binary.eta,
              3.0 / 4 * binary.fit(data::kSigma2) / binary.eta,
              3.0 / 5 * binary.fit(data::kSigma3) / binary.eta,
              1.0 / 2 * binary.fit(data::kSigma4) / binary.eta};
    for (size_t k = 0; k < terms_.size(); ++k) {
      slope_terms_[k] = terms_[k] * ((static_cast<double>(k) - 5) / 3);
    }
    log_term_ = scale * pn.p5;
    tail_term_ = scale * (kTail / 3 * pi_thirds(1));
  }

  [[nodiscard]] HWY_INLINE Curve at(const Powers& p) const {
    const Real inverse = cube(p.inverse_cube_root);
    const Real leading = inverse * square(p.inverse_cube_root);
    const Real tail = tail_term_ * p.cube_root;
    const Real logs = log_term_ + tail;
    const Real value = fused(leading, polynomial(terms_, p.cube_root), logs * p.log);
    const Real log_slope = fused(tail * (1.0 / 3), p.log, logs);
    const Real slope = inverse * fused(leading, polynomial(slope_terms_, p.cube_root), log_slope);
    return line.added_to({value, slope}, p.x);
  }

  Line line;

 private:
  /// The coefficients of x^(-5/3), x^(-4/3), ..., x^2.
  std::array<Real, 12> terms_;
  std::array<Real, 12> slope_terms_;
  Real log_term_;
  Real tail_term_;
};

/// Eq. 16. Its term beta1 x is whatever the join makes it.
class IntermediatePhase {
 public:
  explicit IntermediatePhase(const Binary& binary)
      : beta2_(binary.fit(data::kBeta2) / binary.eta),
        beta3_(binary.fit(data::kBeta3) / binary.eta) {}

  [[nodiscard]] HWY_INLINE Curve at(const Powers& p) const {
    const Real inverse = cube(p.inverse_cube_root);
    const Real cubic = beta3_ * cube(inverse);
    return line.added_to({fused(beta2_, p.log, cubic * (-1.0 / 3)), inverse * (beta2_ + cubic)},
                         p.x);
  }

  Line line;

 private:
  Real beta2_, beta3_;
};

/// Eq. 14. Its term alpha1 x is whatever the join makes it.
class RingdownPhase {
 public:
  RingdownPhase(const Binary& binary, const Remnant& remnant)
      : alpha2_(binary.fit(data::kAlpha2) / binary.eta),
        alpha3_(binary.fit(data::kAlpha3) / binary.eta),
        alpha4_(binary.fit(data::kAlpha4) / binary.eta),
        centre_(binary.fit(data::kAlpha5) * remnant.ringdown),
        inverse_damping_(1 / remnant.damping) {}

  [[nodiscard]] HWY_INLINE Curve at(const Powers& p) const {
    const Real inverse = cube(p.inverse_cube_root);
    const Real detuning = (p.x - centre_) * inverse_damping_;
    const Real falling = alpha2_ * inverse;
    const Real rising = alpha3_ * p.three_quarters;
    const Real arctangent = hn::Atan(DoubleTag(), detuning.lanes);
    const Real lorentzian = alpha4_ * inverse_damping_ / fused(detuning, detuning, 1);
    return line.added_to({fused(alpha4_, arctangent, fused(4.0 / 3, rising, -falling)),
                          fused(inverse, falling + rising, lorentzian)},
                         p.x);
  }

  Line line;

 private:
  Real alpha2_, alpha3_, alpha4_, centre_, inverse_damping_;
};

/// The amplitude over its Newtonian value, in its three regions (Eq. 29 and 30, 21, and 19).
class AmplitudeShape {
 public:
  AmplitudeShape(const Binary& binary, const Remnant& remnant)
      : ringdown_(remnant.ringdown), width_(binary.fit(data::kGamma3) * remnant.damping) {
    const PostNewtonianAmplitude pn(binary);
    inspiral_ = {1,
                 0,
                 pn.a2 * pi_thirds(2),
                 pn.a3 * pi_thirds(3),
                 pn.a4 * pi_thirds(4),
                 pn.a5 * pi_thirds(5),
                 pn.a6 * pi_thirds(6),
                 binary.fit(data::kRho1),
                 binary.fit(data::kRho2),
                 binary.fit(data::kRho3)};
    const Real gamma2 = binary.fit(data::kGamma2);
    height_ = binary.fit(data::kGamma1) * width_;
    decay_ = gamma2 / width_;
    // Eq. 20.
    const Real root = sqrt(hn::Max((1 - square(gamma2)).lanes, splat(0.0)));
    peak = hn::Abs((ringdown_ + width_ * (root - 1) / gamma2).lanes);
    fit_intermediate(binary.fit(data::kV2));
  }

  [[nodiscard]] HWY_INLINE Real at(const Powers& p) const {
    Real shape = polynomial(intermediate_, fused(p.x - kAmplitudeJoin, inverse_half_span_, -1));
    const Choice is_inspiral = p.x < kAmplitudeJoin;
    if (any(is_inspiral)) shape = choose(is_inspiral, polynomial(inspiral_, p.cube_root), shape);
    const Choice is_ringdown = p.x >= peak;
    if (any(is_ringdown)) shape = choose(is_ringdown, ringdown_at(p.x), shape);
    return shape;
  }

  Real peak;

 private:
  [[nodiscard]] HWY_INLINE Real ringdown_at(Real x) const {
    const Real y = x - ringdown_;
    return height_ * exp_lanes((-decay_ * y).lanes) / fused(y, y, square(width_));
  }

  /// The quartic in u = -1 ... 1 that meets both neighbours in value and slope, and is `middle` at
  /// 0.
  void fit_intermediate(Real middle) {
    const Real half_span = (peak - kAmplitudeJoin) / 2;
    inverse_half_span_ = 1 / half_span;
    const Real root = Powers::of(kAmplitudeJoin).cube_root;
    std::array<Real, 10> slopes;
    for (size_t k = 0; k < slopes.size(); ++k) slopes[k] = inspiral_[k] * static_cast<double>(k);
    const Real a1 = polynomial(inspiral_, root);
    const Real s1 = half_span * polynomial(slopes, root) / (3 * kAmplitudeJoin);
    const Real y = peak - ringdown_;
    const Real a3 = ringdown_at(peak);
    const Real s3 = -half_span * a3 * (decay_ + 2 * y / (square(y) + square(width_)));
    const Real c3 = (s3 + s1 - (a3 - a1)) / 4;
    const Real c4 = (s3 - s1) / 4 - (a3 + a1) / 2 + middle;
    intermediate_ = {middle, (a3 - a1) / 2 - c3, (a3 + a1) / 2 - middle - c4, c3, c4};
  }

  std::array<Real, 10> inspiral_;  ///< In x^(1/3).
  std::array<Real, 5> intermediate_;
  Real inverse_half_span_;
  Real ringdown_, width_, height_, decay_;
};

/// The waveform at one frequency, face-on at 1 Mpc (see mbhb::Carrier).
struct Sample {
  Real amplitude_per_hz;  ///< Not yet cut off.
  Real phase_rad;
  Real time_s;
  Choice is_defined;  ///< Whether M f is at most kHighestFrequency.
};

class Waveform {
 public:
  explicit Waveform(const Binary& binary) : Waveform(binary, Remnant(binary)) {}

  /// `frequency` holds the powers of f in Hz.
  [[nodiscard]] HWY_INLINE Sample at(const Powers& frequency) const {
    const Powers p = mass_s_ * frequency;
    const Curve phase = phase_at(p);
    return {newtonian_ * p.minus_seven_sixths * shape_.at(p), phase.value,
            mass_s_.x * phase.slope * (1 / math::kTwoPi), p.x <= kHighestFrequency};
  }

  [[nodiscard]] Real peak_frequency_hz() const { return shape_.peak / mass_s_.x; }
  [[nodiscard]] Real highest_frequency_hz() const { return kHighestFrequency / mass_s_.x; }

 private:
  Waveform(const Binary& binary, const Remnant& remnant)
      : mass_s_(Powers::of(binary.total_mass_s)),
        newtonian_(sqrt(5 * binary.eta / 24) / pi_thirds(2) * square(mass_s_.x) / kMegaparsecS),
        shape_(binary, remnant),
        inspiral_(binary),
        intermediate_(binary),
        ringdown_(binary, remnant),
        ringdown_join_(remnant.ringdown / 2) {
    const Powers first = Powers::of(kPhaseJoin);
    intermediate_.line.add_match(intermediate_.at(first), inspiral_.at(first), first.x);
    const Powers second = Powers::of(ringdown_join_);
    ringdown_.line.add_match(ringdown_.at(second), intermediate_.at(second), second.x);
    // The origin of time and phase is at the peak of the joined model, unlike LALSimulation's.
    const Curve at_peak = phase_at(Powers::of(shape_.peak));
    for (Line* line : {&inspiral_.line, &intermediate_.line, &ringdown_.line}) {
      line->add_match(at_peak, {0, 0}, shape_.peak);
    }
  }

  /// Regions that no lane is in are skipped.
  [[nodiscard]] HWY_INLINE Curve phase_at(const Powers& p) const {
    const Choice is_inspiral = p.x < kPhaseJoin;
    const Choice is_ringdown = p.x >= ringdown_join_;
    Curve phase = intermediate_.at(p);
    const auto replace = [&](Choice where, Curve by) HWY_ATTR {
      phase = {choose(where, by.value, phase.value), choose(where, by.slope, phase.slope)};
    };
    if (any(is_ringdown)) replace(is_ringdown, ringdown_.at(p));
    if (any(is_inspiral)) replace(is_inspiral, inspiral_.at(p));
    return phase;
  }

  Powers mass_s_;
  Real newtonian_;
  AmplitudeShape shape_;
  InspiralPhase inspiral_;
  IntermediatePhase intermediate_;
  RingdownPhase ringdown_;
  Real ringdown_join_;
};

}  // namespace knell::HWY_NAMESPACE::phenomd
HWY_AFTER_NAMESPACE();

#endif
