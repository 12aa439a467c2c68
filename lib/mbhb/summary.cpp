#include "lib/mbhb/summary.hpp"

namespace knell::mbhb {
namespace {

enum Target : size_t { kDelta, kChiA, kFirstTight, kSkyX = 5, kSkyY };

constexpr std::array kTight = {Chirp::kSpin, Chirp::kLogMass, Chirp::kArrival};

/// Of chi_a, where the spins are uniform.
constexpr double kChiAVariance = 0.2;
constexpr double kThirdRad = math::kTwoPi / 3;

}  // namespace

Summary::Spread Summary::conditional(size_t coordinate, const Chirp& chirp) const {
  double pull = 0;
  for (size_t i = coordinate + 1; i < Chirp::kCount; ++i) {
    pull += lower[i][coordinate] * (chirp.at[i] - estimate.at[i]);
  }
  const double sigma = 1 / lower[coordinate][coordinate];
  return {estimate.at[coordinate] - sigma * pull, sigma};
}

// The estimate of delta^2 = 1 - 4 eta may be negative, so it is rectified over its own error.
Summary::Spread Summary::delta() const {
  const double squared = 1 - 4 * estimate.at[Chirp::kEta];
  const double error = 4 / lower[Chirp::kEta][Chirp::kEta];
  const double mean = std::sqrt((squared + std::sqrt(squared * squared + error * error)) / 2);
  return {mean, error / (2 * mean + std::sqrt(error))};
}

// The data measure delta chi_a, and the prior takes over as delta goes to 0.
Summary::Spread Summary::chi_a(double delta) const {
  Chirp chirp = estimate;
  chirp.at[Chirp::kEta] = (1 - delta * delta) / 4;
  const Spread skew = conditional(Chirp::kSpinSkew, chirp);
  const double precision = delta * delta + math::square(skew.sigma) / kChiAVariance;
  return {delta * skew.mean / precision, skew.sigma / std::sqrt(precision)};
}

void Summary::to_targets(const Point& seen, Span<double> targets) const {
  const auto standardised = [](double value, Spread by) { return (value - by.mean) / by.sigma; };
  const double own_delta = (1 - seen[kMassRatio]) / (1 + seen[kMassRatio]);
  targets[kDelta] = standardised(own_delta, delta());
  targets[kChiA] = standardised((seen[kChi1] - seen[kChi2]) / 2, chi_a(own_delta));
  const Chirp chirp = Chirp::of(seen);
  for (size_t k = 0; k < kTight.size(); ++k) {
    targets[kFirstTight + k] = standardised(chirp.at[kTight[k]], conditional(kTight[k], chirp));
  }
  const double longitude =
      (fold.is_mirrored != 0 ? -1 : 1) * seen[kLongitude] + fold.thirds * kThirdRad;
  const double polar_angle = math::kPi / 2 - std::abs(seen[kLatitude]);
  const Complex sky = polar_angle * math::phasor(longitude / math::kTwoPi);
  targets[kSkyX] = sky.real();
  targets[kSkyY] = sky.imag();
}

// A network blurs an edge. What it puts beyond delta = 0, or beyond the plane, is mirrored back.
Point Summary::from_targets(Span<const double> targets) const {
  const auto value = [](double target, Spread by) { return by.mean + by.sigma * target; };
  const double own_delta = std::abs(value(targets[kDelta], delta()));
  const double own_chi_a = value(targets[kChiA], chi_a(own_delta));
  Chirp chirp{};
  chirp.at[Chirp::kEta] = (1 - own_delta * own_delta) / 4;
  chirp.at[Chirp::kSpinSkew] = own_delta * own_chi_a;
  for (size_t k = 0; k < kTight.size(); ++k) {
    chirp.at[kTight[k]] = value(targets[kFirstTight + k], conditional(kTight[k], chirp));
  }
  Point seen{};
  chirp.write(own_chi_a, seen);
  const double polar_angle = std::sqrt(math::square(targets[kSkyX]) + math::square(targets[kSkyY]));
  const double longitude = math::atan2(targets[kSkyY], targets[kSkyX]) - fold.thirds * kThirdRad;
  seen[kLatitude] = std::abs(math::kPi / 2 - polar_angle);
  seen[kLongitude] = fold.is_mirrored != 0 ? -longitude : longitude;
  return seen;
}

}  // namespace knell::mbhb
