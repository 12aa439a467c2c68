#pragma once

#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::mbhb {

/// A binary's masses, spins and arrival time, in coordinates in which its phase is nearly linear.
/// They run from the best measured to the worst.
struct Chirp {
  enum Coordinate : size_t {
    kArrival,   ///< Of the peak frequency at the constellation, in s.
    kLogMass,   ///< ln(chirp mass), as the detector sees it.
    kSpin,      ///< chi_PN, scaled to be the spin if both are equal.
    kSpinSkew,  ///< delta chi_a, where delta = (m1 - m2) / M and chi_a = (chi1 - chi2) / 2.
    kEta,       ///< m1 m2 / M^2 = (1 - delta^2) / 4.
    kCount,
  };

  /// Of a point whose time is that of its arrival.
  static Chirp of(const Point& point) {
    const double delta = flip_ratio(point[kMassRatio]);
    const double eta = (1 - delta * delta) / 4;
    const double skew = delta * (point[kChi1] - point[kChi2]) / 2;
    const double spin = (point[kChi1] + point[kChi2]) / 2 + skew / symmetric_spin_weight(eta);
    return {{point[kCoalescenceTime], math::log(point[kChirpMass]), spin, skew, eta}};
  }

  /// chi_PN = this times (chi1 + chi2) / 2, plus delta chi_a.
  static constexpr double symmetric_spin_weight(double eta) { return 1 - 76.0 / 113 * eta; }

  /// Writes the masses, spins and time. Equal masses leave chi_a open, so it is passed in.
  void write(double chi_a, Point& point) const {
    const double delta = std::sqrt(std::max(0.0, 1 - 4 * at[kEta]));
    const double chi_s = at[kSpin] - at[kSpinSkew] / symmetric_spin_weight(at[kEta]);
    point[kChirpMass] = math::exp(at[kLogMass]);
    point[kMassRatio] = flip_ratio(delta);
    point[kChi1] = chi_s + chi_a;
    point[kChi2] = chi_s - chi_a;
    point[kCoalescenceTime] = at[kArrival];
  }

  std::array<double, kCount> at;
};

}  // namespace knell::mbhb
