#include "lib/mbhb/frames.hpp"

#include <cmath>

namespace knell::mbhb {
namespace {

using detector::Constellation;
using detector::cross;
using detector::dot;
using detector::Vector3;

/// Each substitution gains a factor of v / c = 1e-4 on the 499 s at stake.
constexpr int kArrivalIterations = 3;

/// The rows of a rotation.
using Axes = std::array<Vector3, 3>;

Vector3 mix(double a, const Vector3& x, double b, const Vector3& y) {
  return {a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2]};
}

Vector3 rotate(const Axes& axes, const Vector3& x) {
  return {dot(axes[0], x), dot(axes[1], x), dot(axes[2], x)};
}

Axes inverse(const Axes& a) {
  return {{{a[0][0], a[1][0], a[2][0]}, {a[0][1], a[1][1], a[2][1]}, {a[0][2], a[1][2], a[2][2]}}};
}

/// The columns of Rz(alpha) Ry(-pi / 3) Rz(-alpha).
Axes cartwheel_axes(const Constellation& constellation, double time_s) {
  const Complex alpha = math::phasor(constellation.orbit_cycles(time_s));
  const double c = alpha.real();
  const double s = alpha.imag();
  const Vector3 tilted = {c / 2, s / 2, std::numbers::sqrt3 / 2};
  const Vector3 forward = {-s, c, 0};
  return {mix(c, tilted, -s, forward), mix(s, tilted, c, forward), cross(tilted, forward)};
}

/// As in the cartwheel, the first spacecraft is on the negative x-axis if lambda_0 = 0.
Axes geocentric_axes(const Constellation& constellation, double time_s) {
  const detector::Formation formation({constellation.arm_s, /*geocentric=*/true});
  const Complex turn =
      math::phasor(formation.cycles(time_s)) * (std::numbers::sqrt3 / constellation.arm_s);
  const Vector3& along_cosine = formation.terms[0][1];
  const Vector3& along_sine = formation.terms[0][2];
  const Vector3 x = mix(-turn.real(), along_cosine, -turn.imag(), along_sine);
  const Vector3 y = mix(turn.imag(), along_cosine, -turn.real(), along_sine);
  return {x, y, cross(x, y)};
}

/// The detector's axes in the barycentre's frame.
Axes detector_axes(const Constellation& constellation, double time_s) {
  return (constellation.geocentric ? geocentric_axes : cartwheel_axes)(constellation, time_s);
}

double wrapped(double angle, double period) {
  const double rest = angle - period * std::floor(angle / period);
  return rest >= 0 && rest < period ? rest : 0;  // Rounding can put it just outside.
}

/// The direction of travel k, and the axis p of the plus polarisation.
struct Wave {
  explicit Wave(const Point& point) {
    const detector::SkyBasis sky(point[kLatitude], point[kLongitude]);
    const Complex psi = math::phasor(point[kPolarisation] / math::kTwoPi);
    k = sky.k;
    p = mix(psi.real(), sky.u, psi.imag(), sky.v);
  }

  void turn(const Axes& axes) {
    k = rotate(axes, k);
    p = rotate(axes, p);
  }

  void write_angles(Point& point) const {
    const double cos_latitude = std::sqrt(k[0] * k[0] + k[1] * k[1]);
    const Complex longitude = cos_latitude > 0 ? Complex(-k[0], -k[1]) / cos_latitude : Complex(1);
    const Vector3 u = {longitude.imag(), -longitude.real(), 0};
    point[kLatitude] = math::atan2(-k[2], cos_latitude);
    point[kLongitude] = wrapped(math::atan2(longitude.imag(), longitude.real()), math::kTwoPi);
    point[kPolarisation] = wrapped(math::atan2(dot(p, cross(k, u)), dot(p, u)), math::kPi);
  }

  Vector3 k{}, p{};
};

}  // namespace

double doppler_factor(const Observatory& observatory, const Point& point, double arrival_s) {
  const Vector3 centre = observatory.constellation.centre(observatory.reference_time_s + arrival_s);
  const Vector3 velocity = cross({0, 0, math::kTwoPi / detector::kYearS}, centre);
  return 1 - dot(Wave(point).k, velocity);
}

Point to_detector_frame(const Observatory& observatory, const Point& in_barycentre_frame) {
  const Constellation& constellation = observatory.constellation;
  Point point = in_barycentre_frame;
  Wave wave(point);
  for (int i = 0; i < kArrivalIterations; ++i) {
    const Vector3 centre =
        constellation.centre(observatory.reference_time_s + point[kCoalescenceTime]);
    point[kCoalescenceTime] = in_barycentre_frame[kCoalescenceTime] + dot(wave.k, centre);
  }
  wave.turn(detector_axes(constellation, observatory.reference_time_s + point[kCoalescenceTime]));
  wave.write_angles(point);
  return point;
}

Point to_barycentre_frame(const Observatory& observatory, const Point& in_detector_frame) {
  Point point = in_detector_frame;
  const double arrival_s = observatory.reference_time_s + point[kCoalescenceTime];
  Wave wave(point);
  wave.turn(inverse(detector_axes(observatory.constellation, arrival_s)));
  wave.write_angles(point);
  point[kCoalescenceTime] -= dot(wave.k, observatory.constellation.centre(arrival_s));
  return point;
}

Point sky_image(const Point& in_detector_frame, size_t index) {
  Point image = in_detector_frame;
  if (index >= 4) {
    image[kLatitude] = -image[kLatitude];
    image[kInclination] = math::kPi - image[kInclination];
    image[kPolarisation] = math::kPi - image[kPolarisation];
  }
  const double turn_rad = static_cast<double>(index % 4) * math::kPi / 2;
  image[kLongitude] = wrapped(image[kLongitude] + turn_rad, math::kTwoPi);
  image[kPolarisation] = wrapped(image[kPolarisation] + turn_rad, math::kPi);
  return image;
}

MovedPoint move_reference_time(const Observatory& from, const Observatory& to, const Point& point) {
  const Point seen = to_detector_frame(from, point);
  const Point moved = to_barycentre_frame(to, seen);
  // At a given time the angles are related by a rotation, which keeps their measure.
  const double arrival_s = seen[kCoalescenceTime];
  return {moved, doppler_factor(to, moved, arrival_s) / doppler_factor(from, point, arrival_s)};
}

}  // namespace knell::mbhb
