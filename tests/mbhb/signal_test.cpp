#include "lib/mbhb/signal.hpp"

#include "lib/mbhb/frames.hpp"
#include "tests/support/space_source.hpp"

namespace knell::mbhb {
namespace {

using testing::kDayS;
using testing::kOtherSource;
using testing::kTable4;
using testing::mission;
using testing::observatory_at;
using testing::Spectra;

using Aet = std::array<Complex, 3>;

Carrier carrier_at(const Point& point, double frequency_hz) {
  Carrier carrier{};
  EXPECT_TRUE(phenomd(point, {&frequency_hz, 1}, {&carrier, 1}).ok());
  return carrier;
}

Aet aet_at(const Observatory& observatory, const Point& point, double frequency_hz) {
  Michelson m{};
  EXPECT_TRUE(tdi_spectrum(observatory, point, {&frequency_hz, 1}, {&m, 1}).ok());
  return {detector::channel_a(m.x, m.y, m.z), detector::channel_e(m.x, m.y, m.z),
          detector::channel_t(m.x, m.y, m.z)};
}

double relative_error(Complex value, Complex expected) { return std::abs(value / expected - 1.0); }

// From LALSimulation 6.2.0, at M f = 0.005, 0.016, 0.022 and 0.1, which cover all of the regions.
TEST(PhenomD, MatchesLalSimulation) {
  struct Case {
    double q, chi_1, chi_2, peak;
    std::array<double, 4> shape, phase_rad;
  };
  const std::vector<Case> cases = {{0.5,
                                    0.3,
                                    -0.4,
                                    0.0774247256,
                                    {0.9323279294, 0.8034278609, 0.7624968670, 0.3268643560},
                                    {92.51068495, 13.11906079, 8.24426665, 0.51908813}},
                                   {0.1,
                                    1,
                                    1,
                                    0.1238174630,
                                    {0.9623539473, 0.9488808739, 0.9394510712, 1.2996011046},
                                    {369.90037465, 71.11791660, 46.28411960, 1.55397038}},
                                   {1,
                                    -1,
                                    -1,
                                    0.0624902437,
                                    {0.8610397414, 0.5865908380, 0.5526295956, 0.0756777679},
                                    {49.64546302, 6.43524057, 4.06526147, 0.20728422}}};
  const std::array x = {0.005, 0.016, 0.022, 0.1};
  for (const Case& c : cases) {
    const Point point = {3e5, c.q, c.chi_1, c.chi_2, 0, 0, 1e4};
    const double eta = c.q / math::square(1 + c.q);
    const double mass_s = 3e5 * 4.925490947641267e-6 * math::pow(eta, -0.6);
    const double distance_s = 1e10 * 3.085677581491367e16 / 299792458;
    EXPECT_NEAR(*peak_frequency_hz(point) * mass_s, c.peak, 1e-10);
    for (size_t i = 0; i < x.size(); ++i) {
      const Carrier carrier = carrier_at(point, x[i] / mass_s);
      const double newtonian = std::sqrt(5 * eta / 24) * math::pow(math::kPi, -2.0 / 3) * mass_s *
                               mass_s / distance_s * math::pow(x[i], -7.0 / 6);
      EXPECT_NEAR(carrier.amplitude_per_hz / newtonian, c.shape[i], 1e-10) << c.q << " " << x[i];
      EXPECT_NEAR(carrier.phase_rad, c.phase_rad[i], 1e-8) << c.q << " " << x[i];
    }
    EXPECT_GT(carrier_at(point, 0.1999 / mass_s).amplitude_per_hz, 0);
    EXPECT_EQ(carrier_at(point, 0.2001 / mass_s).amplitude_per_hz, 0);
  }
}

TEST(PhenomD, TimeIsTheSlopeOfThePhaseAndVanishesAtThePeak) {
  for (double f = 1e-4; f < 0.018; f *= 1.3) {
    const double step_hz = 1e-6 * f;
    const double slope = (carrier_at(kOtherSource, f + step_hz).phase_rad -
                          carrier_at(kOtherSource, f - step_hz).phase_rad) /
                         (2 * step_hz);
    const double time_s = carrier_at(kOtherSource, f).time_s;
    EXPECT_NEAR(time_s, slope / math::kTwoPi, 1e-5 + 1e-8 * std::abs(time_s)) << f;
  }
  const Carrier peak = carrier_at(kOtherSource, *peak_frequency_hz(kOtherSource));
  EXPECT_NEAR(peak.phase_rad, 0, 1e-10);
  EXPECT_NEAR(peak.time_s, 0, 1e-9);
}

TEST(PhenomD, RefusesWhatIsOutsideItsDomain) {
  Point point = kTable4;
  Carrier carrier{};
  EXPECT_EQ(phenomd(point, {0.0}, {&carrier, 1}).error(), Error::kOutOfRange);
  point[kMassRatio] = 1.1;
  EXPECT_EQ(phenomd(point, {1e-3}, {&carrier, 1}).error(), Error::kOutOfRange);
  EXPECT_EQ(peak_frequency_hz(point).error(), Error::kOutOfRange);
}

// Here and below, the values are from LALSimulation's waveform under a NumPy response.
TEST(TdiSpectrum, MatchesThePapersSource) {
  EXPECT_NEAR(*peak_frequency_hz(kTable4), 13.42725463e-3, 1e-11);
  struct Row {
    double frequency_hz, time_s;
    Complex a, e;
  };
  for (const Row& row : {Row{1e-3, -17987.508, {2.659184, 1.396291}, {1.401441, -2.496584}},
                         Row{5e-3, -313.3200, {2.800655, -9.203959}, {-9.093563, -2.788889}},
                         Row{13e-3, -12.73421, {-20.04407, -13.80249}, {-13.65477, 21.87957}}}) {
    EXPECT_NEAR(carrier_at(kTable4, row.frequency_hz).time_s / row.time_s, 1, 1e-6);
    const Aet aet = aet_at(observatory_at("taiji", 30), kTable4, row.frequency_hz);
    EXPECT_LT(relative_error(aet[0], row.a * 1e-18), 5e-7);
    EXPECT_LT(relative_error(aet[1], row.e * 1e-18), 5e-7);
  }
}

TEST(TdiSpectrum, GivesThePapersSnr) {
  Observatory observatory = observatory_at("taiji", 30);
  Spectra spectra({mission("taiji")}, kDayS, 1, 2880);
  spectra.set_signal(observatory, kTable4);
  EXPECT_NEAR(spectra.snr(), 1546.05, 0.005);
  observatory.earliest_time_s = 29.1 * kDayS;
  spectra.set_signal(observatory, kTable4);
  EXPECT_NEAR(spectra.snr(), 1544.93, 0.005);
}

TEST(TdiSpectrum, MatchesEachOrbitGenerationAndGeometry) {
  struct Case {
    const char* name;
    double kappa, lambda_0;
    int generation;
    Geometry geometry;
    std::array<Aet, 3> values;
  };
  const std::vector<Case> cases = {
      {"lisa",
       0,
       0,
       1,
       Geometry::kBarycentre,
       {Aet{Complex{-4.92451571e-19, -6.11777493e-20},
            {1.17071098e-18, 8.02657277e-20},
            {-1.33038599e-26, 1.64922058e-25}},
        Aet{Complex{-1.13620912e-18, -9.14146822e-19},
            {2.41390102e-18, 2.89974285e-18},
            {-1.13869518e-22, 1.03149644e-22}},
        Aet{Complex{-1.05412109e-18, 3.56020165e-19},
            {2.56766999e-18, 6.39514898e-19},
            {-8.25934641e-22, 6.91928575e-21}}}},
      {"taiji",
       1.4,
       4.5,
       2,
       Geometry::kBarycentre,
       {Aet{Complex{1.88060925e-19, 1.21484660e-19},
            {1.08548182e-19, -2.19037253e-19},
            {-3.11541748e-26, -6.99157167e-27}},
        Aet{Complex{4.70184382e-18, -6.89571439e-19},
            {-1.40191180e-18, -5.08352593e-18},
            {-1.67089467e-22, 1.01099420e-22}},
        Aet{Complex{-8.20847627e-18, -7.10675914e-18},
            {-6.17009030e-18, 1.06486213e-17},
            {2.92882375e-20, 7.85342754e-21}}}},
      {"taiji",
       1.4,
       4.5,
       1,
       Geometry::kArrival,
       {Aet{Complex{1.70341400e-18, -2.43050083e-18},
            {-2.84729669e-18, -1.54748345e-18},
            {-1.08227501e-25, 4.09223715e-25}},
        Aet{Complex{1.00785630e-18, -9.49435827e-18},
            {-1.05929489e-17, 1.87763177e-19},
            {1.13226319e-22, 3.75706924e-22}},
        Aet{Complex{-6.35631621e-18, -9.48629341e-19},
            {2.93533791e-19, 7.27868325e-18},
            {1.71296601e-20, -5.36319454e-21}}}},
      {"tianqin",
       0,
       0,
       1,
       Geometry::kBarycentre,
       {Aet{Complex{6.72310029e-21, -6.04372759e-21},
            {-5.61750159e-21, -6.34134175e-21},
            {4.29420194e-33, 2.80194016e-31}},
        Aet{Complex{-1.63994671e-20, 2.21982760e-20},
            {2.38487366e-20, 1.56861977e-20},
            {-1.86203718e-28, 1.92516876e-28}},
        Aet{Complex{-1.03675002e-20, 1.76649745e-20},
            {1.87500635e-20, 9.77392653e-21},
            {-8.00009372e-27, 9.86185956e-27}}}},
      {"tianqin",
       1.4,
       4.5,
       2,
       Geometry::kArrival,
       {Aet{Complex{-8.97162209e-24, -3.80115141e-23},
            {-3.58296497e-23, 1.01730486e-23},
            {3.31651726e-34, -1.13586445e-33}},
        Aet{Complex{7.86890222e-22, -6.15107064e-23},
            {-7.45374230e-23, -8.37040639e-22},
            {-7.96771383e-31, -7.44429844e-30}},
        Aet{Complex{1.37259496e-21, -1.90412230e-21},
            {-2.03426786e-21, -1.42209177e-21},
            {-1.16735128e-27, -8.17589304e-28}}}},
  };
  const std::array frequency_hz = {3e-4, 2e-3, 8e-3};
  for (const Case& c : cases) {
    Observatory observatory = observatory_at(c.name, 200, c.generation);
    observatory.constellation.orbit_phase_rad = c.kappa;
    observatory.constellation.rotation_phase_rad = c.lambda_0;
    observatory.geometry = c.geometry;
    observatory.time_origin_s = 199 * kDayS;
    for (size_t i = 0; i < frequency_hz.size(); ++i) {
      const Aet aet = aet_at(observatory, kOtherSource, frequency_hz[i]);
      SCOPED_TRACE(::testing::Message() << c.name << " " << c.kappa << " " << frequency_hz[i]);
      EXPECT_LT(relative_error(aet[0], c.values[i][0]), 1e-7);
      EXPECT_LT(relative_error(aet[1], c.values[i][1]), 1e-7);
      // T is what is left when the links cancel. They are 1 / (2 pi f L) times as large as A, and
      // their rounding shows in both codes.
      const double link =
          std::abs(aet[0]) / (math::kTwoPi * frequency_hz[i] * observatory.constellation.arm_s);
      EXPECT_LT(std::abs(aet[2] - c.values[i][2]), 1e-6 * std::abs(aet[2]) + 2e-16 * link);
    }
  }
}

TEST(TdiSpectrum, HasTheExactSymmetriesOfPhaseAndPsi) {
  const Observatory observatory = observatory_at("lisa", 100, 2);
  const Aet expected = aet_at(observatory, kOtherSource, 4e-3);
  for (const auto& [phase, psi] : {std::pair(1.0, 0.0), {0.0, 1.0}, {0.5, 0.5}}) {
    Point point = kOtherSource;
    point[kPhase] += phase * math::kPi;
    point[kPolarisation] += psi * math::kPi;
    const Aet aet = aet_at(observatory, point, 4e-3);
    EXPECT_LT(relative_error(aet[0], expected[0]) + relative_error(aet[1], expected[1]), 1e-11);
  }
}

// At the peak frequency the constellation is where the frame is taken, so the reflection is exact.
// The turns are broken at the order of 2 pi f L.
TEST(TdiSpectrum, IsAlikeInTheEightSkyModesAndOnAnotherDay) {
  Point source = kOtherSource;
  source[kChirpMass] = 1e8;
  const double peak_hz = *peak_frequency_hz(source);
  for (const char* name : {"taiji", "tianqin"}) {
    Observatory observatory = observatory_at(name, 77);
    observatory.geometry = Geometry::kArrival;
    observatory.constellation.orbit_phase_rad = 0.6;
    observatory.constellation.rotation_phase_rad = 2.0;
    const Aet expected = aet_at(observatory, source, peak_hz);
    const auto error = [&](const Observatory& seen_by, const Point& point) {
      const Aet aet = aet_at(seen_by, point, peak_hz);
      return relative_error(aet[0], expected[0]) + relative_error(aet[1], expected[1]);
    };
    const double arm_phase = math::kTwoPi * peak_hz * observatory.constellation.arm_s;
    for (size_t mode = 0; mode < kSkyModeCount; ++mode) {
      const Point image = sky_image(to_detector_frame(observatory, source), mode);
      EXPECT_LT(error(observatory, to_barycentre_frame(observatory, image)),
                1e-5 + (mode % 4 == 0 ? 0 : 2 * arm_phase))
          << name << " " << mode;
    }
    Observatory later = observatory;
    later.reference_time_s = later.time_origin_s = 260.3 * kDayS;
    EXPECT_LT(error(later, move_reference_time(observatory, later, source).point), 1e-5) << name;
  }
}

}  // namespace
}  // namespace knell::mbhb
