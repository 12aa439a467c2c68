#pragma once

#include <cmath>
#include <cstdint>

namespace knell::detector {

/// An epoch plus an offset, because one double resolves today's GPS times to only 0.2 us.
struct GpsTime {
  /// Times further from zero than this (300 years) are refused where they are read.
  static constexpr double kLimitSeconds = 1e10;

  std::int64_t epoch_s = 0;
  double offset_s = 0;

  /// For |seconds| <= kLimitSeconds.
  static GpsTime from_seconds(double seconds) {
    const double whole = std::floor(seconds);
    return {static_cast<std::int64_t>(whole), seconds - whole};
  }

  /// Rounded to one double.
  [[nodiscard]] double seconds() const { return static_cast<double>(epoch_s) + offset_s; }
};

inline GpsTime operator+(GpsTime time, double seconds) {
  return {time.epoch_s, time.offset_s + seconds};
}

/// In seconds.
inline double operator-(GpsTime a, GpsTime b) {
  return static_cast<double>(a.epoch_s - b.epoch_s) + (a.offset_s - b.offset_s);
}

/// Greenwich mean sidereal time in [0, 2 pi), with UTC standing for UT1 as in LAL and bilby.
double sidereal_time_rad(GpsTime time);

}  // namespace knell::detector
