#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "lib/detector/tdi_noise.hpp"
#include "lib/mbhb/simulation.hpp"

namespace knell::testing {

inline constexpr double kDayS = 86400;

/// Table 4 of arXiv:2407.07125, from day 30.
inline constexpr mbhb::Point kTable4 = {531067.4, 0.6355, 0.2930, 0.2726, 24.192, 0.5412,
                                        47054.1,  0.8207, 0.0459, 3.3544, 1.5634};

/// A source that shares no value with it.
inline constexpr mbhb::Point kOtherSource = {8e5, 0.3, -0.5, 0.8, -300, 2.1,
                                             2e4, 2.2, -0.7, 5.5, 0.4};

inline detector::Mission mission(std::string_view name) {
  const std::optional<detector::Mission> found = detector::find_mission(name);
  EXPECT_TRUE(found.has_value()) << name;
  return found.value_or(detector::Mission());
}

/// With the reference time and the time origin at this day.
inline mbhb::Observatory observatory_at(std::string_view name, double day, int generation = 1) {
  return {mission(name).constellation, generation, mbhb::Geometry::kBarycentre, day * kDayS,
          day * kDayS};
}

/// A and E on consecutive bins, with the instrument's PSD.
struct Spectra {
  Spectra(const detector::TdiNoise& noise, double duration_s, size_t first_bin, size_t count)
      : duration_s(duration_s), first_bin(first_bin), a(count), e(count), psd(count) {
    EXPECT_TRUE(detector::tdi_psd(noise, duration_s, first_bin, absl::MakeSpan(psd)).ok());
  }

  void set_signal(const mbhb::Observatory& observatory, const mbhb::Point& point) {
    EXPECT_TRUE(mbhb::signal_spectrum(observatory, point, duration_s, first_bin, absl::MakeSpan(a),
                                      absl::MakeSpan(e))
                    .ok());
  }

  void add_noise(Span<const double> of_psd, std::uint64_t seed) {
    EXPECT_TRUE(
        mbhb::add_spectrum_noise(of_psd, duration_s, seed, absl::MakeSpan(a), absl::MakeSpan(e))
            .ok());
  }

  [[nodiscard]] double snr() const {
    double sum = 0;
    for (size_t i = 0; i < psd.size(); ++i) {
      if (psd[i] > 0) sum += (std::norm(a[i]) + std::norm(e[i])) / psd[i];
    }
    return std::sqrt(4 * sum / duration_s);
  }

  [[nodiscard]] double snr_of_difference(Spectra other) const {
    for (size_t i = 0; i < a.size(); ++i) {
      other.a[i] -= a[i];
      other.e[i] -= e[i];
    }
    return other.snr();
  }

  double duration_s;
  size_t first_bin;
  std::vector<Complex> a, e;
  std::vector<double> psd;
};

}  // namespace knell::testing
