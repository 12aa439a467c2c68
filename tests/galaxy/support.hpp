#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "tests/capi/support.hpp"

namespace knell::testing {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDayS = 86400;
inline constexpr double kYearS = 31558149.763545603;

struct Binary {
  double amplitude, frequency_hz, drift_hz_per_s, latitude, longitude, inclination, psi, phase;
};

using Binaries = std::vector<Binary>;
using Foreground = std::shared_ptr<knell_foreground>;

inline size_t length_of(const Binaries& binaries) {
  return binaries.size() * KNELL_GALAXY_DIMENSION;
}

inline Binaries draw(uint64_t seed, int64_t first, size_t count) {
  Binaries binaries(count);
  call(knell_galaxy_draw, seed, first, &binaries.data()->amplitude, length_of(binaries), nullptr);
  return binaries;
}

/// An observatory, the foreground that is asked of it, and a segment.
struct Scene {
  [[nodiscard]] Foreground start() const {
    return make(knell_foreground_free, knell_foreground_create, &observatory, &options);
  }

  [[nodiscard]] Foreground sum(const Binaries& binaries) const {
    Foreground foreground = start();
    call(knell_foreground_add_binaries, foreground.get(),
         reinterpret_cast<const double*>(binaries.data()), length_of(binaries), nullptr);
    call(knell_foreground_finish, foreground.get(), nullptr);
    return foreground;
  }

  /// With this many doubles for each channel.
  [[nodiscard]] std::vector<double> data(const Foreground& foreground, size_t count) const {
    std::vector<double> values(layout.channel_count * count);
    call(knell_foreground_inject, foreground.get(), &observatory, &layout, values.data(),
         values.size());
    return values;
  }

  void cover_day(double day) {
    options.start_time_s = layout.start_time_s = day * kDayS;
    options.duration_s = kDayS;
  }

  knell_observatory observatory = defaults(knell_observatory_init);
  knell_foreground_options options = defaults(knell_foreground_options_init);
  knell_tdi_layout layout = defaults(knell_tdi_layout_init);
};

inline double taiji_psd(double frequency_hz, double confusion_years) {
  knell_observatory observatory = defaults(knell_observatory_init);
  observatory.confusion_years = confusion_years;
  std::array<double, 2> row{};
  call(knell_observatory_get_psd, &observatory, &frequency_hz, 1, row.data(), row.size());
  return row[0];
}

inline double rms(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return std::sqrt(sum / static_cast<double>(values.size()));
}

inline double relative_error(std::vector<double> actual, const std::vector<double>& expected) {
  for (size_t i = 0; i < actual.size(); ++i) actual[i] -= expected.at(i);
  return rms(actual) / rms(expected);
}

}  // namespace knell::testing
