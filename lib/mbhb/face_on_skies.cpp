#include "lib/mbhb/face_on_skies.hpp"

#include "lib/mbhb/carriers.hpp"
#include "lib/mbhb/template_match.hpp"

namespace knell::mbhb {
namespace {

using Cusp = FaceOnSkies::Cusp;
using Roots = std::array<Complex, 4>;

constexpr int kRootSteps = 6;
/// Of the distance to the nearest other cusp, so that no discs overlap.
constexpr double kDiscShare = 0.48;
constexpr int kBisections = 30;

double size_of(Complex z) { return std::sqrt(std::norm(z)); }

Complex divided(Complex a, Complex b) { return a * std::conj(b) / (std::norm(b) + 1e-30); }

/// W- / W+ of a face-on source at each root, averaged over the band. It is -zeta^4 for short arms.
Roots face_on_ratios(const Roots& skies, const FaceOnSkies::Band& band) {
  std::array<CircularProbe, kBundleSize> probes{};
  for (size_t j = 0; j < skies.size(); ++j) {
    const double latitude_rad = math::kPi / 2 - 2 * math::atan2(size_of(skies[j]), 1);
    const double longitude_rad = math::atan2(skies[j].imag(), skies[j].real());
    for (size_t k = 0; k < 2; ++k)
      probes[2 * j + k] = {latitude_rad, longitude_rad, band.arm_phase_rad[k]};
  }
  const auto responses = respond_at_rest(probes);
  Roots ratios;
  for (size_t j = 0; j < skies.size(); ++j) {
    std::array<Complex, 2> sums{};
    for (size_t k = 0; k < 2; ++k) {
      const double weight = band.weight[k] / typical_response(band.arm_phase_rad[k]);
      const auto channels = circular_channels(responses[2 * j + k]);
      // The fit takes up the phase that both channels share.
      const Complex turn = std::conj(channels[0]) / (size_of(channels[0]) + 1e-30);
      for (size_t c = 0; c < 2; ++c) sums[c] += weight * turn * channels[c];
    }
    ratios[j] = divided(sums[1], sums[0]);
  }
  return ratios;
}

/// The slope at one root of the quartic -(zeta - a)(zeta - b)(zeta - c)(zeta - d).
Complex slope_at(const Roots& roots, size_t j) {
  Complex product = -1;
  for (size_t k = 1; k < roots.size(); ++k) product *= roots[j] - roots[(j + k) % roots.size()];
  return product;
}

/// The new distance from a cusp, for the old one, both as shares of the disc's radius. It goes as
/// the fourth root outside the core, and joins the identity smoothly at 1.
double spread(double share, double core) {
  const double eighth_root =
      std::sqrt(std::sqrt(std::sqrt((1 + core * core) / (share * share + core * core))));
  const double blend = 1 - 0.75 / (1 + core * core) * share * (1 - share);
  return share * eighth_root * eighth_root * eighth_root * blend;
}

double unspread(double flat_share, double core) {
  Range share = {0, flat_share};
  for (int count = 0; count < kBisections; ++count) {
    const double middle = (share.minimum + share.maximum) / 2;
    (spread(middle, core) < flat_share ? share.minimum : share.maximum) = middle;
  }
  return (share.minimum + share.maximum) / 2;
}

template <class Map>
Complex map_radially(const std::array<Cusp, 4>& cusps, Complex sky, Map map) {
  for (const auto& [centre, radius, core] : cusps) {
    const double share = size_of(sky - centre) / radius;
    if (share > 0 && share < 1) return centre + (sky - centre) * (map(share, core) / share);
  }
  return sky;
}

}  // namespace

// The ratio is nearly a quartic in zeta, so all four roots are found together by the iteration of
// Weierstrass. Roots that have not converged would flatten less, but would bias nothing.
FaceOnSkies FaceOnSkies::find(Complex ratio, double ratio_error, const Band& band) {
  const double radius = std::sqrt(std::sqrt(size_of(ratio) + 0.03));
  const double cycles = math::atan2(ratio.imag(), ratio.real()) / math::kTwoPi;
  Roots roots;
  for (size_t j = 0; j < roots.size(); ++j) {
    roots[j] = radius * math::phasor((cycles + 0.5 + static_cast<double>(j)) / 4);
  }
  for (int count = 0; count < kRootSteps; ++count) {
    const Roots ratios = face_on_ratios(roots, band);
    const Roots before = roots;
    for (size_t j = 0; j < roots.size(); ++j) {
      const Complex step = divided(ratio - ratios[j], slope_at(before, j));
      roots[j] += step / std::max(1.0, 5 * size_of(step));
    }
  }
  FaceOnSkies skies{};
  for (size_t j = 0; j < roots.size(); ++j) {
    double nearest = 2;
    for (size_t k = 1; k < roots.size(); ++k) {
      nearest = std::min(nearest, size_of(roots[j] - roots[(j + k) % roots.size()]));
    }
    const double disc = kDiscShare * nearest;
    skies.cusps[j] = {roots[j], disc, ratio_error / (size_of(slope_at(roots, j)) * disc)};
  }
  return skies;
}

Complex FaceOnSkies::flatten(Complex sky) const { return map_radially(cusps, sky, spread); }

Complex FaceOnSkies::unflatten(Complex flat) const { return map_radially(cusps, flat, unspread); }

}  // namespace knell::mbhb
