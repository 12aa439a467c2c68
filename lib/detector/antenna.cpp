#include "lib/detector/antenna.hpp"

#include <cmath>

#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

using math::cos;
using math::sin;
using math::square;

constexpr double kEquatorialRadiusM = 6378137;
constexpr double kPolarRadiusM = 6356752.314;
constexpr double kDegree = math::kPi / 180;

/// Fixed to the Earth: x through the Greenwich meridian, z through the north pole.
struct Vector {
  double x, y, z;
};

Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vector operator*(double scale, Vector a) { return {scale * a.x, scale * a.y, scale * a.z}; }
double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// The directions at a point of the Earth, or of the sky.
struct Frame {
  Frame(double latitude, double longitude)
      : east{-sin(longitude), cos(longitude), 0},
        north{-sin(latitude) * cos(longitude), -sin(latitude) * sin(longitude), cos(latitude)},
        up{cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)} {}

  /// Level, at an angle from east towards north.
  [[nodiscard]] Vector heading(double angle) const {
    return cos(angle) * east + sin(angle) * north;
  }

  Vector east, north, up;
};

Vector direction(const Frame& local, Arm arm) {
  return cos(arm.tilt_rad) * local.heading(arm.azimuth_deg * kDegree) +
         sin(arm.tilt_rad) * local.up;
}

Vector position_m(const Frame& local, double elevation_m) {
  const double flattened = square(kPolarRadiusM / kEquatorialRadiusM);
  const Vector up = local.up;
  const double normal_m = kEquatorialRadiusM / std::sqrt(1 - (1 - flattened) * square(up.z));
  return normal_m * Vector{up.x, up.y, flattened * up.z} + elevation_m * up;
}

}  // namespace

Response response(const Site& site, const Source& source, GpsTime segment_start) {
  const Frame local(site.latitude_deg * kDegree, site.longitude_deg * kDegree);
  const Vector x = direction(local, site.x_arm);
  const Vector y = direction(local, site.y_arm);

  // The wave's axes m and n point west and north on the sky when the polarisation angle is 0.
  const Frame sky(source.declination_rad,
                  source.right_ascension_rad - sidereal_time_rad(source.geocent_time));
  const Vector m = sky.heading(math::kPi - source.polarisation_rad);
  const Vector n = sky.heading(math::kPi / 2 - source.polarisation_rad);

  // The detector tensor (xx - yy) / 2, contracted with mm - nn and with mn + nm.
  const auto contract = [&](Vector a, Vector b) {
    return (dot(x, a) * dot(x, b) - dot(y, a) * dot(y, b)) / 2;
  };
  const double delay_s =
      -dot(position_m(local, site.elevation_m), sky.up) / data::kSpeedOfLightMPerS;
  return {.f_plus = contract(m, m) - contract(n, n),
          .f_cross = 2 * contract(m, n),
          .arrival_s = (source.geocent_time - segment_start) + delay_s};
}

}  // namespace knell::detector
