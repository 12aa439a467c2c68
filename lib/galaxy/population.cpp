#include "lib/galaxy/population.hpp"

#include "lib/data/constants.hpp"
#include "lib/detector/constellation.hpp"
#include "lib/math/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/galaxy/population.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/real-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace galaxy;

constexpr double kKiloparsecS = data::kMegaparsecM / 1000 / data::kSpeedOfLightMPerS;

constexpr double kDiscLengthKpc = 2.5;
constexpr double kDiscHeightKpc = 0.3;
constexpr double kSunRadiusKpc = 8.1;
constexpr double kSunHeightKpc = 0.03;

/// The rows are the ecliptic's axes in Galactic coordinates, at J2000.
constexpr std::array<detector::Vector3, 3> kEclipticAxes = {{{-0.0548756, 0.4941094, -0.8676661},
                                                             {-0.9938214, -0.1109907, -0.0003516},
                                                             {-0.0964766, 0.8622859, 0.4971472}}};

/// The white dwarfs' mass function of Kepler et al. (2015) is a sum of these normals.
struct MassPeak {
  double weight, mean_msun, sigma_msun;
};
constexpr std::array<MassPeak, 3> kMassPeaks = {
    {{0.81, 0.65, 0.044}, {0.14, 0.57, 0.097}, {0.05, 0.81, 0.187}}};
constexpr Range kMassesMsun = {0.15, 1.4};

/// A binary's own stream of random numbers in each lane.
class Uniforms {
 public:
  Uniforms(std::uint64_t seed, std::uint64_t first) {
    for (size_t lane = 0; lane < kDoubleLanes; ++lane) {
      streams_[lane] = Random({seed}, Purpose::kGalacticBinary, first + lane);
    }
  }

  Real next() {
    return Real::from_lanes([&](size_t lane) { return streams_[lane].uniform(); });
  }

 private:
  std::array<Random, kDoubleLanes> streams_;
};

Real logarithm(Real x) { return log_lanes(x.lanes); }
Real power(Real base, double exponent) { return exp_lanes((logarithm(base) * exponent).lanes); }
Real clamped(Real x, Range range) {
  return hn::Min(hn::Max(x.lanes, splat(range.minimum)), splat(range.maximum));
}
Real arccosine(Real x) { return hn::Acos(DoubleTag(), clamped(x, {-1, 1}).lanes); }

/// The secondary's mass is uniform up to the primary's.
Real draw_chirp_mass_s(Uniforms& uniforms) {
  const Real radius = sqrt(-2 * logarithm(uniforms.next()));
  const Real normal = radius * phasor_lanes(uniforms.next().lanes).re;
  const Real pick = uniforms.next();
  Real primary = 0;
  double weight_before = 0;
  for (const MassPeak& peak : kMassPeaks) {
    primary = choose(pick >= weight_before, peak.mean_msun + peak.sigma_msun * normal, primary);
    weight_before += peak.weight;
  }
  primary = clamped(primary, kMassesMsun);
  const Real secondary = kMassesMsun.minimum + (primary - kMassesMsun.minimum) * uniforms.next();
  return data::kSolarMassS * power(cube(primary * secondary) / (primary + secondary), 0.2);
}

/// A binary spends a time of 1 / (df/dt) at each frequency, so dN/df goes as f^(-11/3).
Real draw_frequency_hz(Uniforms& uniforms) {
  const Real top = power(kPopulationBandHz.maximum / kPopulationBandHz.minimum, -8.0 / 3);
  return kPopulationBandHz.minimum * power(top + (1 - top) * uniforms.next(), -3.0 / 8);
}

/// From the Sun, on the ecliptic's axes. The density is exp(-R / length) sech^2(z / height).
std::array<Real, 3> draw_position_kpc(Uniforms& uniforms) {
  const Real first_factor = uniforms.next();
  const Real radius = -kDiscLengthKpc * logarithm(first_factor * uniforms.next());
  const ComplexDoubles azimuth = phasor_lanes(uniforms.next().lanes);
  const Real below = uniforms.next();
  const Real x = radius * azimuth.re + kSunRadiusKpc;
  const Real y = radius * azimuth.im;
  const Real z = kDiscHeightKpc / 2 * logarithm(below / (1 - below)) - kSunHeightKpc;
  std::array<Real, 3> position;
  for (size_t i = 0; i < position.size(); ++i) {
    position[i] = kEclipticAxes[i][0] * x + kEclipticAxes[i][1] * y + kEclipticAxes[i][2] * z;
  }
  return position;
}

std::array<Real, kColumnCount> draw_columns(Uniforms& uniforms) {
  const Real chirp_mass_s = draw_chirp_mass_s(uniforms);
  const Real frequency_hz = draw_frequency_hz(uniforms);
  const auto [x, y, z] = draw_position_kpc(uniforms);
  const Real in_plane_kpc = sqrt(x * x + y * y);
  const Real distance_kpc = sqrt(x * x + y * y + z * z);
  const Real longitude = arccosine(x / in_plane_kpc);

  // The quadrupole formulas, in (pi M f)^(2/3).
  const Real reduced_frequency = math::kPi * chirp_mass_s * frequency_hz;
  const Real speed_squared = power(reduced_frequency, 2.0 / 3);
  std::array<Real, kColumnCount> columns;
  columns[kAmplitude] = 2 * chirp_mass_s * speed_squared / (distance_kpc * kKiloparsecS);
  columns[kFrequency] = frequency_hz;
  columns[kFrequencyDerivative] =
      96.0 / 5 * math::kPi * square(frequency_hz) * reduced_frequency * speed_squared;
  columns[kLatitude] = math::kPi / 2 - arccosine(z / distance_kpc);
  columns[kLongitude] = choose(y < 0, math::kTwoPi - longitude, longitude);
  columns[kInclination] = arccosine(2 * uniforms.next() - 1);
  columns[kPolarisation] = math::kPi * uniforms.next();
  columns[kInitialPhase] = math::kTwoPi * uniforms.next();
  return columns;
}

void draw_binary_lanes(std::uint64_t seed, std::uint64_t first, Span<Binary> binaries) {
  for (size_t done = 0; done < binaries.size(); done += kDoubleLanes) {
    Uniforms uniforms(seed, first + done);
    const std::array<Real, kColumnCount> columns = draw_columns(uniforms);
    const Span<Binary> drawn = binaries.subspan(done, kDoubleLanes);
    for (size_t k = 0; k < kColumnCount; ++k) {
      const auto values = columns[k].to_array();
      for (size_t lane = 0; lane < drawn.size(); ++lane) drawn[lane][k] = values[lane];
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(draw_binary_lanes);

void galaxy::draw_binaries(std::uint64_t seed, std::uint64_t first, Span<Binary> binaries) {
  HWY_DYNAMIC_DISPATCH(draw_binary_lanes)(seed, first, binaries);
}

}  // namespace knell
#endif
