// The TDI response of a rigid triangle to a binary, in the Fourier domain (Marsat and Baker,
// arXiv:1806.10734, to leading order, and with the opposite Fourier sign).
//
// Take an arm n from spacecraft s to r, with kappa = k . n, E = exp(-2 pi i f k . x) at each end,
// and D = exp(-2 pi i f L) = cos u - i sin u. Its link is
//
//   y_rs = xi (D E_s - E_r) / (2 (1 - kappa)),    xi_+ + i xi_x = (n . u + i n . v)^2,
//
// and the round trip from r sums to
//
//   y_rs + D y_sr = mu D (kappa E_s - E_r (kappa cos u + i sin u)),    mu = xi / (1 - kappa^2).
//
// X is the difference of the two round trips from spacecraft 1, times detector::tdi_factor. That
// factor and the D above are the same for every source, so these kernels leave them out.

#if defined(KNELL_MBHB_RESPONSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MBHB_RESPONSE_INL
#undef KNELL_MBHB_RESPONSE_INL
#else
#define KNELL_MBHB_RESPONSE_INL
#endif

#include "lib/mbhb/grid.hpp"
#include "lib/mbhb/phenomd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

/// One parameter of the points from `first` on. Spare lanes repeat the last point.
HWY_INLINE Real column(Rows<const double> points, size_t first, mbhb::Parameter parameter) {
  return Real::from_lanes(
      [&](size_t lane) { return points[std::min(first + lane, points.count() - 1)][parameter]; });
}

inline phenomd::Binary binary_of(Rows<const double> points, size_t first) {
  return {column(points, first, mbhb::kChirpMass), column(points, first, mbhb::kMassRatio),
          column(points, first, mbhb::kChi1), column(points, first, mbhb::kChi2)};
}

HWY_INLINE phenomd::Powers powers_of(const mbhb::Bin& bin) {
  const auto& p = bin.powers;
  return {bin.frequency_hz, p[0], p[1], p[2], p[3], p[4]};
}

HWY_INLINE Doubles cycles_at(const mbhb::View::Angle& angle, Real time_s) {
  return fused(time_s, angle.cycles_per_s, angle.start_cycles).lanes;
}

/// A channel's response to each linear polarisation, at psi = 0.
struct Polarised {
  ComplexDoubles plus, cross;
};

using Michelsons = std::array<Polarised, 3>;

/// What one frequency of the wave is at the constellation's centre.
struct Arrival {
  Real amplitude_per_hz;   ///< Face-on at 1 Mpc, and not yet cut off.
  Choice is_present;       ///< Whether it is inside the model's band and the observation's times.
  Real cycles;             ///< The wave goes as exp(2 pi i cycles), from the reference time.
  Real barycentre_time_s;  ///< t(f), from the reference time.
  ComplexDoubles turn;     ///< The cosine and sine of the formation's angle, by the Geometry.
};

/// A value for each spacecraft.
using Triple = std::array<Real, 3>;

/// Of the formation's angle.
struct Harmonics {
  ComplexDoubles first, second;
};

/// How one frequency of the wave passes the spacecraft.
struct Passage {
  Harmonics harmonics;
  Triple along_k;                        ///< Their offsets, in arm lengths.
  std::array<ComplexDoubles, 2> phases;  ///< E of the first two.
};

/// A sky position in each lane, as one observatory sees it.
class Antenna {
 public:
  Antenna(const mbhb::View& view, Real latitude_rad, Real longitude_rad) : view_(view) {
    const auto beta = phasor_lanes((latitude_rad / math::kTwoPi).lanes);
    const auto lambda = phasor_lanes((longitude_rad / math::kTwoPi).lanes);
    const Vector k = {-Real(beta.re * lambda.re), -Real(beta.re * lambda.im), -Real(beta.im)};
    const Vector u = {lambda.im, -Real(lambda.re), 0};
    const Vector v = {-Real(beta.im * lambda.re), -Real(beta.im * lambda.im), beta.re};
    centre_delay_s_ = {k[0] * detector::kAstronomicalUnitS, k[1] * detector::kAstronomicalUnitS};
    for (size_t craft = 0; craft < 2; ++craft) {
      along_k_[craft] = project(k, craft);
      along_u_[craft] = project(u, craft);
      along_v_[craft] = project(v, craft);
    }
  }

  /// k . p0: how much later than the barycentre the wave reaches the centre.
  [[nodiscard]] HWY_INLINE Real delay_s(ComplexDoubles place) const {
    return fused(centre_delay_s_[0], place.re, centre_delay_s_[1] * place.im);
  }
  [[nodiscard]] HWY_INLINE Real delay_s(Real time_s) const { return delay_s(place_at(time_s)); }

  /// The cosine and sine of the centre's longitude.
  [[nodiscard]] HWY_INLINE ComplexDoubles place_at(Real time_s) const {
    return phasor_lanes(cycles_at(view_.orbit_angle, time_s));
  }

  /// The cosine and sine of the formation's angle.
  [[nodiscard]] HWY_INLINE ComplexDoubles turn_at(Real time_s) const {
    return phasor_lanes(cycles_at(view_.formation_angle, time_s));
  }

  [[nodiscard]] HWY_INLINE Passage passage(Real frequency_hz, ComplexDoubles turn) const {
    const Harmonics harmonics = {turn, turn * turn};
    const Triple k = evaluate(along_k_, harmonics);
    const Real arm_cycles = frequency_hz * -view_.arm_s;
    return {harmonics,
            k,
            {phasor_lanes((arm_cycles * k[0]).lanes), phasor_lanes((arm_cycles * k[1]).lanes)}};
  }

  /// X, Y and Z for a unit wave at the centre. `arm_phasor` is exp(i u).
  [[nodiscard]] HWY_INLINE Michelsons respond(const Passage& passage,
                                              ComplexDoubles arm_phasor) const {
    const Triple& k = passage.along_k;
    const Triple u = evaluate(along_u_, passage.harmonics);
    const Triple v = evaluate(along_v_, passage.harmonics);

    // The offsets sum to zero, so the third phase follows from the other two.
    const ComplexDoubles both = passage.phases[0] * passage.phases[1];
    const std::array phases = {passage.phases[0], passage.phases[1],
                               ComplexDoubles{both.re, hn::Neg(both.im)}};

    std::array<Arm, 3> arms;
    HWY_UNROLL(3)
    for (size_t r = 0; r < 3; ++r) {
      const size_t s = (r + 1) % 3;
      const Real kappa = k[r] - k[s];
      arms[r] = {orientation({(u[r] - u[s]).lanes, (v[r] - v[s]).lanes}),
                 round_trip(kappa, phases[r], phases[s], arm_phasor),
                 round_trip(-kappa, phases[s], phases[r], arm_phasor)};
    }
    return {michelson(arms[2], arms[0]), michelson(arms[0], arms[1]), michelson(arms[1], arms[2])};
  }

 protected:
  const mbhb::View& view_;

 private:
  using Vector = std::array<Real, 3>;
  /// A spacecraft's offset along one direction, in arm lengths, as detector::Formation's series.
  using Series = std::array<Real, 5>;

  /// The arm from a spacecraft to the next.
  struct Arm {
    ComplexDoubles mu;
    ComplexDoubles from_first;  ///< The round trips from either end, without mu.
    ComplexDoubles from_second;
  };

  [[nodiscard]] Series project(const Vector& direction, size_t craft) const {
    Series series;
    for (size_t term = 0; term < series.size(); ++term) {
      const detector::Vector3& offset = view_.formation.terms[craft][term];
      const Real sum =
          direction[0] * offset[0] + direction[1] * offset[1] + direction[2] * offset[2];
      series[term] = sum * (1 / view_.arm_s);
    }
    return series;
  }

  HWY_INLINE static Triple evaluate(const std::array<Series, 2>& series, const Harmonics& h) {
    Triple values;
    for (size_t craft = 0; craft < 2; ++craft) {
      const Series& c = series[craft];
      const Real first = fused(c[2], h.first.im, fused(c[1], h.first.re, c[0]));
      values[craft] = fused(c[4], h.second.im, fused(c[3], h.second.re, first));
    }
    values[2] = -(values[0] + values[1]);
    return values;
  }

  /// mu, from n . u + i n . v. Along the arm it has no limit, but the round trip vanishes.
  HWY_INLINE static ComplexDoubles orientation(ComplexDoubles transverse) {
    return (splat(1.0) / (norm(transverse) + splat(1e-200))) * (transverse * transverse);
  }

  HWY_INLINE static ComplexDoubles round_trip(Real kappa, ComplexDoubles near, ComplexDoubles far,
                                              ComplexDoubles arm_phasor) {
    const ComplexDoubles factor = {(-kappa).lanes * arm_phasor.re, hn::Neg(arm_phasor.im)};
    return multiply_add(near, factor, kappa.lanes * far);
  }

  /// At the spacecraft where the arm `before` ends and the arm `after` begins.
  HWY_INLINE static Polarised michelson(const Arm& before, const Arm& after) {
    const auto difference = [&](Doubles of_before, Doubles of_after) HWY_ATTR -> ComplexDoubles {
      const ComplexDoubles first = of_before * before.from_second;
      return {hn::NegMulAdd(of_after, after.from_first.re, first.re),
              hn::NegMulAdd(of_after, after.from_first.im, first.im)};
    };
    return {difference(before.mu.re, after.mu.re), difference(before.mu.im, after.mu.im)};
  }

  std::array<Real, 2> centre_delay_s_;
  std::array<Series, 2> along_k_, along_u_, along_v_;
};

/// A binary in each lane, as one observatory sees it.
class Source : public Antenna {
 public:
  Source(const mbhb::View& view, Rows<const double> points, size_t first)
      : Antenna(view, column(points, first, mbhb::kLatitude),
                column(points, first, mbhb::kLongitude)),
        waveform(binary_of(points, first)),
        coalescence_time_s_(column(points, first, mbhb::kCoalescenceTime)) {}

  [[nodiscard]] HWY_INLINE Arrival arrival(const phenomd::Powers& frequency) const {
    const phenomd::Sample sample = waveform.at(frequency);
    const Real time_s = coalescence_time_s_ + sample.time_s;
    Real geometry_time_s = time_s;
    if (view_.geometry == mbhb::Geometry::kArrival) geometry_time_s = time_s + delay_s(time_s);
    const ComplexDoubles place = place_at(geometry_time_s);
    const bool cartwheels = view_.formation_angle == view_.orbit_angle;
    const Real cycles = fused(frequency.x, coalescence_time_s_ + delay_s(place),
                              sample.phase_rad * (1 / math::kTwoPi));
    const Choice is_in_time = hn::And(time_s >= view_.earliest_s, time_s <= view_.latest_s);
    return {sample.amplitude_per_hz, hn::And(sample.is_defined, is_in_time), -cycles, time_s,
            cartwheels ? place : turn_at(geometry_time_s)};
  }

  phenomd::Waveform waveform;

 private:
  Real coalescence_time_s_;
};

/// A and E.
HWY_INLINE std::array<Polarised, 2> orthogonal_channels(const Michelsons& m) {
  const Doubles a = splat(detector::channel_a(0.0, 0.0, 1.0));
  const Doubles e = splat(detector::channel_e(1.0, 0.0, 0.0));
  const auto& [x, y, z] = m;
  return {{{a * (z.plus - x.plus), a * (z.cross - x.cross)},
           {e * ((x.plus - y.plus) + (z.plus - y.plus)),
            e * ((x.cross - y.cross) + (z.cross - y.cross))}}};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
