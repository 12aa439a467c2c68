#include "lib/detector/gps_time.hpp"

#include <algorithm>
#include <array>

#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

/// The GPS time of each leap second, from July 1981 to January 2017.
constexpr std::array<double, 18> kLeapSeconds = {
    46828800,  78364801,  109900802, 173059203,  252028804,  315187205,
    346723206, 393984007, 425520008, 457056009,  504489610,  551750411,
    599184012, 820108813, 914803214, 1025136015, 1119744016, 1167264017};

/// Noon UTC on 1 January 2000, in GPS seconds less leap seconds.
constexpr std::int64_t kJ2000 = 630763200;
constexpr std::int64_t kDaySeconds = 86400;
constexpr double kCenturySeconds = 36525.0 * kDaySeconds;

}  // namespace

// The IAU 1982 expression (Aoki et al. 1982).
double sidereal_time_rad(GpsTime time) {
  // A leap second counts from its end, as in LAL.
  const auto leap_count =
      std::ranges::upper_bound(kLeapSeconds, time.seconds() - 1) - kLeapSeconds.begin();
  const std::int64_t whole_s = time.epoch_s - leap_count - kJ2000;
  const double centuries = (static_cast<double>(whole_s) + time.offset_s) / kCenturySeconds;
  const double since_noon_s = static_cast<double>(whole_s % kDaySeconds) + time.offset_s;
  const double sidereal_s =
      67310.54841 + since_noon_s +
      centuries * (8640184.812866 + centuries * (0.093104 - centuries * 6.2e-6));
  const double turns = sidereal_s / kDaySeconds;
  return math::kTwoPi * (turns - std::floor(turns));
}

}  // namespace knell::detector
