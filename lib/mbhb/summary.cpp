#include "lib/mbhb/summary.hpp"

namespace knell::mbhb {
namespace {

using Spread = Summary::Spread;

enum Target : size_t { kDelta, kSpin, kChiA, kLogMass, kArrival, kSkyX, kSkyY };

constexpr std::array kTightTargets = {std::pair(kLogMass, Chirp::kLogMass),
                                      std::pair(kArrival, Chirp::kArrival)};

/// Of chi_a, where the spins are uniform.
constexpr double kChiAVariance = 0.2;
constexpr double kThirdRad = math::kTwoPi / 3;

double softplus(double x) { return std::max(x, 0.0) + math::log(1 + math::exp(-std::abs(x))); }

/// Standardises a value that lies between walls. Far from them it is (value - mean) / sigma, and
/// where they are closer than sigma it is a logit.
class Walled {
 public:
  Walled(Spread spread, Range walls)
      : low_(walls.minimum),
        sigma_(spread.sigma),
        width_((walls.maximum - low_) / sigma_),
        centre_(std::min(std::max((spread.mean - low_) / sigma_, 0.0), width_)) {}

  [[nodiscard]] double target(double value) const {
    const auto log_room = [](double gap) {
      return math::log(std::max(1 - math::exp(-gap), 1e-12));
    };
    const double place = (value - low_) / sigma_;
    return place + log_room(place) - log_room(width_ - place) - centre_;
  }

  [[nodiscard]] double value(double target) const {
    return low_ + sigma_ * (softplus(target + centre_) - softplus(target + centre_ - width_));
  }

 private:
  double low_, sigma_, width_, centre_;
};

Walled delta_chart(const Summary& summary, Span<const Prior> priors) {
  const Prior& ratio = priors[kMassRatio];
  return {summary.delta(), {flip_ratio(ratio.maximum), flip_ratio(ratio.minimum)}};
}

/// The spins at one delta, where chi_1 = spin + heavy chi_a and chi_2 = spin - light chi_a.
class SpinCharts {
 public:
  SpinCharts(const Summary& summary, double delta, Span<const Prior> priors)
      : chi_1_(priors[kChi1]), chi_2_(priors[kChi2]), chi_a_(summary.chi_a(delta)) {
    Chirp chirp{};
    chirp.at[Chirp::kEta] = (1 - delta * delta) / 4;
    chirp.at[Chirp::kSpinSkew] = delta * chi_a_.mean;
    heavy_ = 1 - delta / Chirp::symmetric_spin_weight(chirp.at[Chirp::kEta]);
    light_ = 2 - heavy_;
    given_chi_a_ = summary.conditional(Chirp::kSpin, chirp);
    slope_ = -delta * summary.lower[Chirp::kSpinSkew][Chirp::kSpin] * given_chi_a_.sigma;
    spin_variance_ = math::square(given_chi_a_.sigma) + math::square(slope_ * chi_a_.sigma);
  }

  [[nodiscard]] Walled spin() const {
    return {{given_chi_a_.mean, std::sqrt(spin_variance_)},
            {(light_ * chi_1_.minimum + heavy_ * chi_2_.minimum) / 2,
             (light_ * chi_1_.maximum + heavy_ * chi_2_.maximum) / 2}};
  }

  [[nodiscard]] Walled chi_a(double spin) const {
    const double gain = slope_ * math::square(chi_a_.sigma) / spin_variance_;
    return {{chi_a_.mean + gain * (spin - given_chi_a_.mean),
             chi_a_.sigma * given_chi_a_.sigma / std::sqrt(spin_variance_)},
            {std::max((chi_1_.minimum - spin) / heavy_, (spin - chi_2_.maximum) / light_),
             std::min((chi_1_.maximum - spin) / heavy_, (spin - chi_2_.minimum) / light_)}};
  }

 private:
  const Prior &chi_1_, &chi_2_;
  Spread chi_a_, given_chi_a_{};  ///< The second is of the spin, at the mean of chi_a.
  double heavy_, light_;
  double slope_, spin_variance_;  ///< Of the spin with chi_a, and of the spin whatever chi_a is.
};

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

void Summary::to_targets(const Point& seen, Span<const Prior> priors, Span<double> targets) const {
  const Chirp chirp = Chirp::of(seen);
  const double own_delta = flip_ratio(seen[kMassRatio]);
  const double spin = chirp.at[Chirp::kSpin];
  const SpinCharts spins(*this, own_delta, priors);
  targets[kDelta] = delta_chart(*this, priors).target(own_delta);
  targets[kSpin] = spins.spin().target(spin);
  targets[kChiA] = spins.chi_a(spin).target((seen[kChi1] - seen[kChi2]) / 2);
  for (const auto& [target, coordinate] : kTightTargets) {
    const Spread expected = conditional(coordinate, chirp);
    targets[target] = (chirp.at[coordinate] - expected.mean) / expected.sigma;
  }
  const double longitude =
      (fold.is_mirrored != 0 ? -1 : 1) * seen[kLongitude] + fold.thirds * kThirdRad;
  const Complex latitude = math::phasor(std::abs(seen[kLatitude]) / math::kTwoPi);
  const double radius = latitude.real() / (1 + latitude.imag());
  const Complex sky = face_on.flatten(radius * math::phasor(longitude / math::kTwoPi));
  targets[kSkyX] = sky.real();
  targets[kSkyY] = sky.imag();
}

// A network blurs an edge, so what it puts beyond the plane is mirrored back.
Point Summary::from_targets(Span<const double> targets, Span<const Prior> priors) const {
  const double own_delta = delta_chart(*this, priors).value(targets[kDelta]);
  const SpinCharts spins(*this, own_delta, priors);
  const double spin = spins.spin().value(targets[kSpin]);
  const double own_chi_a = spins.chi_a(spin).value(targets[kChiA]);
  Chirp chirp{};
  chirp.at[Chirp::kEta] = (1 - own_delta * own_delta) / 4;
  chirp.at[Chirp::kSpinSkew] = own_delta * own_chi_a;
  chirp.at[Chirp::kSpin] = spin;
  for (const auto& [target, coordinate] : kTightTargets) {
    const Spread expected = conditional(coordinate, chirp);
    chirp.at[coordinate] = expected.mean + expected.sigma * targets[target];
  }
  Point seen{};
  chirp.write(own_chi_a, seen);
  const Complex sky = face_on.unflatten({targets[kSkyX], targets[kSkyY]});
  const double polar_angle = 2 * math::atan2(std::sqrt(std::norm(sky)), 1);
  const double longitude = math::atan2(sky.imag(), sky.real()) - fold.thirds * kThirdRad;
  seen[kLatitude] = std::abs(math::kPi / 2 - polar_angle);
  seen[kLongitude] = fold.is_mirrored != 0 ? -longitude : longitude;
  return seen;
}

}  // namespace knell::mbhb
