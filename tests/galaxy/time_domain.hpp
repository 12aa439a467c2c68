#pragma once

// A Galactic binary's TDI in the time domain, from the definitions alone. Each link is taken at its
// own time, so nothing is frozen. It shares no code with the library.

#include <array>
#include <complex>
#include <string_view>

#include "tests/galaxy/support.hpp"

namespace knell::testing {

class TimeDomain {
 public:
  TimeDomain(const knell_observatory& observatory, const Binary& binary)
      : observatory_(observatory), binary_(binary), sky_(binary.latitude, binary.longitude) {}

  /// X, Y or Z.
  [[nodiscard]] double michelson(int craft, double t) const {
    const double first = first_generation(craft, t);
    if (observatory_.tdi_generation == 1) return first;
    return first - first_generation(craft, t - 4 * arm_s_);
  }

  /// A or E.
  [[nodiscard]] double orthogonal(int channel, double t) const {
    const double x = michelson(0, t);
    const double z = michelson(2, t);
    return channel == 0 ? (z - x) / std::sqrt(2) : (x - 2 * michelson(1, t) + z) / std::sqrt(6);
  }

 private:
  using Vector = std::array<double, 3>;
  static constexpr double kLightMPerS = 299792458;
  static constexpr double kOrbitS = 149597870700 / kLightMPerS;

  struct Sky {
    Sky(double b, double l)
        : k{-std::cos(b) * std::cos(l), -std::cos(b) * std::sin(l), -std::sin(b)},
          u{std::sin(l), -std::cos(l), 0},
          v{-std::sin(b) * std::cos(l), -std::sin(b) * std::sin(l), std::cos(b)} {}

    Vector k, u, v;
  };

  static double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }

  static Vector mix(double a, const Vector& x, double b, const Vector& y) {
    return {a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2]};
  }

  [[nodiscard]] Vector position(int craft, double t) const {
    const double a = 2 * kPi * t / kYearS + observatory_.orbit_phase_rad;
    const double b = 2 * kPi * craft / 3 + observatory_.rotation_phase_rad;
    Vector offset = {(std::cos(2 * a - b) - 3 * std::cos(b)) / 4,
                     (std::sin(2 * a - b) - 3 * std::sin(b)) / 4,
                     -std::sqrt(3) / 2 * std::cos(a - b)};
    if (is_tianqin_) {
      const Sky plane(-4.7 * kPi / 180, 120.5 * kPi / 180);
      const double turn = std::sqrt(3.986004418e14 / 1e24) * t + b;
      offset = mix(std::cos(turn), plane.u, -std::sin(turn), plane.v);
    }
    return mix(kOrbitS, {std::cos(a), std::sin(a), 0}, arm_s_ / std::sqrt(3), offset);
  }

  /// n . h . n, for the wave that passes the barycentre at t.
  [[nodiscard]] double strain(const Vector& n, double t) const {
    const double p = dot(n, mix(std::cos(binary_.psi), sky_.u, std::sin(binary_.psi), sky_.v));
    const double q = dot(n, mix(-std::sin(binary_.psi), sky_.u, std::cos(binary_.psi), sky_.v));
    const double phase =
        kPi * t * (2 * binary_.frequency_hz + binary_.drift_hz_per_s * t) - binary_.phase;
    const double c = std::cos(binary_.inclination);
    return -binary_.amplitude *
           ((1 + c * c) * std::cos(phase) * (p * p - q * q) + 2 * c * std::sin(phase) * 2 * p * q);
  }

  [[nodiscard]] double link(int receiver, int sender, double t) const {
    const Vector to = position(receiver, t);
    const Vector from = position(sender, t);
    const Vector n = mix(1 / arm_s_, to, -1 / arm_s_, from);
    return (strain(n, t - arm_s_ - dot(sky_.k, from)) - strain(n, t - dot(sky_.k, to))) /
           (2 * (1 - dot(sky_.k, n)));
  }

  [[nodiscard]] double first_generation(int craft, double t) const {
    const auto round_trip = [&](int other, double at) {
      return link(craft, other % 3, at) + link(other % 3, craft, at - arm_s_);
    };
    const auto arms = [&](double at) {
      return round_trip(craft + 2, at) - round_trip(craft + 1, at);
    };
    return arms(t) - arms(t - 2 * arm_s_);
  }

  knell_observatory observatory_;
  Binary binary_;
  Sky sky_;
  bool is_tianqin_ = std::string_view(observatory_.mission) == "tianqin";
  double arm_s_ = (is_tianqin_                                         ? std::sqrt(3) * 1e8
                   : std::string_view(observatory_.mission) == "taiji" ? 3e9
                                                                       : 2.5e9) /
                  kLightMPerS;
};

}  // namespace knell::testing
