// What IMRPhenomD derives from a binary's masses and spins. Equation numbers are those of Khan et
// al., Phys. Rev. D 93, 044007, unless they are Husa et al.'s, Phys. Rev. D 93, 044006.

#if defined(KNELL_MBHB_PHENOMD_COEFFICIENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MBHB_PHENOMD_COEFFICIENTS_INL
#undef KNELL_MBHB_PHENOMD_COEFFICIENTS_INL
#else
#define KNELL_MBHB_PHENOMD_COEFFICIENTS_INL
#endif

#include "lib/data/constants.hpp"
#include "lib/data/phenomd_tables.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/real-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE::phenomd {

using math::kPi;

inline constexpr double kMegaparsecS = data::kMegaparsecM / data::kSpeedOfLightMPerS;
inline constexpr double kLogPi = 1.1447298858494002;

/// pi^(thirds / 3).
constexpr double pi_thirds(int thirds) {
  return thirds == 0 ? 1 : 1.4645918875615231 * pi_thirds(thirds - 1);
}

struct Binary {
  /// Body 1 is the heavier.
  Binary(Real chirp_mass_msun, Real mass_ratio, Real chi_1, Real chi_2)
      : eta(mass_ratio / square(1 + mass_ratio)),
        delta((1 - mass_ratio) / (1 + mass_ratio)),
        chi_s((chi_1 + chi_2) / 2),
        chi_a((chi_1 - chi_2) / 2),
        xi((1 - 76 * eta / 113) * chi_s + delta * chi_a - 1),
        total_mass_s(chirp_mass_msun * data::kSolarMassS *
                     exp_lanes(splat(-0.6) * log_lanes(eta.lanes))),
        spin(((1 + delta) * (1 + delta) * chi_1 + (1 - delta) * (1 - delta) * chi_2) / 4) {}

  /// Eq. 31.
  [[nodiscard]] Real fit(data::PhenomFit which) const {
    const std::array<double, 11>& l = data::phenomd_fit(which);
    const auto quadratic = [&](size_t first) HWY_ATTR {
      return polynomial<3>({l[first], l[first + 1], l[first + 2]}, eta);
    };
    return polynomial<4>({fused(l[1], eta, l[0]), quadratic(2), quadratic(5), quadratic(8)}, xi);
  }

  Real eta;    ///< The symmetric mass ratio.
  Real delta;  ///< (m1 - m2) / M.
  Real chi_s, chi_a;
  Real xi;  ///< chi_PN - 1.
  Real total_mass_s;
  Real spin;  ///< The total, over M^2.
};

/// The remnant's ringdown and damping frequencies, times the binary's total mass.
struct Remnant {
  explicit Remnant(const Binary& binary) {
    const auto spins = final_spin(binary).to_array();
    std::array<data::Ringdown, kDoubleLanes> modes{};
    for (size_t lane = 0; lane < kDoubleLanes; ++lane) {
      modes[lane] = data::kerr_ringdown(spins[lane]);
    }
    const Real final_mass = 1 - radiated_energy(binary);
    ringdown = Real::from_lanes([&](size_t lane) { return modes[lane].frequency; }) / final_mass;
    damping = Real::from_lanes([&](size_t lane) { return modes[lane].damping; }) / final_mass;
  }

  /// Husa et al., Eq. 3.6.
  static Real final_spin(const Binary& binary) {
    const Real eta = binary.eta;
    return polynomial<5>({polynomial<5>({0, 3.4641016151377544, -4.399247300629289,
                                         9.397292189321194, -13.180949901606242},
                                        eta),
                          polynomial<3>({1, -0.0850917821418767, -5.837029316602263}, eta),
                          polynomial<3>({0, 0.1014665242971878, -2.0967746996832157}, eta),
                          polynomial<3>({0, -1.3546806617824356, 4.108962025369336}, eta),
                          polynomial<3>({0, -0.8676969352555539, 2.064046835273906}, eta)},
                         binary.spin);
  }

  /// Husa et al., Eq. 3.7 and 3.8, whose spin is normalised to run from -1 to 1.
  static Real radiated_energy(const Binary& binary) {
    const Real eta = binary.eta;
    const Real spin = binary.spin / (1 - 2 * eta);
    const Real without_spin = polynomial<5>(
        {0, 0.055974469826360077, 0.5809510763115132, -0.9606726679372312, 3.352411249771192}, eta);
    const Real above =
        polynomial<3>({-0.0030302335878845507, -2.0066110851351073, 7.7050567802399215}, eta);
    const Real below =
        polynomial<3>({-0.6714403054720589, -1.4756929437702908, 7.304676214885011}, eta);
    return without_spin * (1 + spin * above) / (1 + spin * below);
  }

  Real ringdown, damping;
};

/// The coefficients of v^k in TaylorF2's phase (Appendix B). p5 multiplies 1 + 3 ln v. p6 leaves
/// out its logarithm, and has no terms in the spins' squares, which the model was fitted without.
struct PostNewtonianPhase {
  explicit PostNewtonianPhase(const Binary& binary) {
    const Real eta = binary.eta;
    const Real s = binary.chi_s;
    const Real a = binary.chi_a;
    const Real da = binary.delta * binary.chi_a;
    p2 = 3715.0 / 756 + 55.0 / 9 * eta;
    p3 = -16 * kPi + 113.0 / 3 * da + (113.0 / 3 - 76.0 / 3 * eta) * s;
    p4 = polynomial<3>({15293365.0 / 508032, 27145.0 / 504, 3085.0 / 72}, eta) +
         (-405.0 / 8 + 200 * eta) * a * a - 405.0 / 4 * da * s +
         (-405.0 / 8 + 5.0 / 2 * eta) * s * s;
    p5 = 38645 * kPi / 756 - 65 * kPi / 9 * eta - (732985.0 / 2268 + 140.0 / 9 * eta) * da +
         polynomial<3>({-732985.0 / 2268, 24260.0 / 81, 340.0 / 9}, eta) * s;
    constexpr double kConstant =
        11583231236531.0 / 4694215680 - 640 * kPi * kPi / 3 - 6848 * std::numbers::egamma / 21;
    p6 = polynomial<4>({kConstant, -15737765635.0 / 3048192 + 2255 * kPi * kPi / 12, 76055.0 / 1728,
                        -127825.0 / 1296},
                       eta) +
         2270 * kPi / 3 * da + (2270.0 / 3 - 520 * eta) * kPi * s;
    constexpr double kSpinOrbit = -25150083775.0 / 3048192;
    p7 = kPi * polynomial<3>({77096675.0 / 254016, 378515.0 / 1512, -74045.0 / 756}, eta) +
         polynomial<3>({kSpinOrbit, 26804935.0 / 6048, -1985.0 / 48}, eta) * da +
         polynomial<4>({kSpinOrbit, 10566655595.0 / 762048, -1042165.0 / 3024, 5345.0 / 36}, eta) *
             s;
  }

  Real p2, p3, p4, p5, p6, p7;
};

/// The coefficients of v^k in the amplitude (Appendix B).
struct PostNewtonianAmplitude {
  explicit PostNewtonianAmplitude(const Binary& binary) {
    const Real eta = binary.eta;
    const Real s = binary.chi_s;
    const Real a = binary.chi_a;
    const Real da = binary.delta * binary.chi_a;
    a2 = -323.0 / 224 + 451.0 / 168 * eta;
    a3 = 27.0 / 8 * da + (27.0 / 8 - 11.0 / 6 * eta) * s;
    a4 = polynomial<3>({-27312085.0 / 8128512, -1975055.0 / 338688, 105271.0 / 24192}, eta) +
         (-81.0 / 32 + 8 * eta) * a * a - 81.0 / 16 * da * s +
         (-81.0 / 32 + 17.0 / 8 * eta) * s * s;
    a5 = -85 * kPi / 64 + 85 * kPi / 16 * eta + (285197.0 / 16128 - 1579.0 / 4032 * eta) * da +
         polynomial<3>({285197.0 / 16128, -15317.0 / 672, -2227.0 / 1008}, eta) * s;
    a6 = polynomial<4>(
             {-177520268561.0 / 8583708672, 545384828789.0 / 5007163392 - 205 * kPi * kPi / 48,
              -3248849057.0 / 178827264, 34473079.0 / 6386688},
             eta) +
         31 * kPi / 12 * da + (31.0 / 12 - 7.0 / 3 * eta) * kPi * s +
         polynomial<3>({1614569.0 / 64512, -1873643.0 / 16128, 2167.0 / 42}, eta) * a * a +
         (1614569.0 / 32256 - 165961.0 / 2688 * eta) * da * s +
         polynomial<3>({1614569.0 / 64512, -61391.0 / 1344, 57451.0 / 4032}, eta) * s * s;
  }

  Real a2, a3, a4, a5, a6;
};

}  // namespace knell::HWY_NAMESPACE::phenomd
HWY_AFTER_NAMESPACE();

#endif
