// The cost of Taiji's foreground from the whole drawn Galaxy, and its level beside the one-year
// confusion fit.

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

#include "tests/galaxy/support.hpp"

using namespace knell::testing;

namespace {

constexpr size_t kDayCount = 365;
constexpr size_t kBinCount = 2880;
constexpr std::array kBandEdgesHz = {1e-4, 2e-4,   5e-4, 1e-3, 1.5e-3,
                                     2e-3, 2.5e-3, 3e-3, 4e-3, 5e-3};

template <class Body>
double cpu_seconds(Body body) {
  const std::clock_t start = std::clock();
  body();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Of each day's spectrum, which starts at bin 1.
void print_levels(const std::vector<std::vector<double>>& spectra) {
  std::puts("band (mHz)   mean / fit   mean / instrument   quietest and loudest 5 days / mean");
  for (size_t band = 1; band < kBandEdgesHz.size(); ++band) {
    std::array<double, kDayCount / 5> power{};
    double fit = 0;
    double instrument = 0;
    for (size_t i = 0; i < kBinCount; ++i) {
      const double f = static_cast<double>(i + 1) / kDayS;
      if (f < kBandEdgesHz[band - 1] || f >= kBandEdgesHz[band]) continue;
      fit += taiji_psd(f, 1) - taiji_psd(f, 0);
      instrument += taiji_psd(f, 0);
      for (size_t day = 0; day < kDayCount; ++day) {
        for (const size_t part : {2 * i, 2 * i + 1, 2 * (kBinCount + i), 2 * (kBinCount + i) + 1}) {
          power[day / 5] += spectra[day][part] * spectra[day][part] / kDayS / 5;
        }
      }
    }
    double mean = 0;
    for (const double value : power) mean += value / power.size();
    const auto [least, most] = std::ranges::minmax(power);
    std::printf("%.1f to %.1f %12.2f %19.3f %10.2f %6.2f\n", 1e3 * kBandEdgesHz[band - 1],
                1e3 * kBandEdgesHz[band], mean / fit, mean / instrument, least / mean, most / mean);
  }
}

}  // namespace

int main() try {
  Scene scene;
  const Foreground foreground = scene.start();
  const double building_s = cpu_seconds([&] {
    call(knell_foreground_add_population, foreground.get(), 1, KNELL_GALAXY_SIZE, nullptr);
    call(knell_foreground_finish, foreground.get(), nullptr);
  });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto info = get<knell_foreground_info>(knell_foreground_get_info, foreground.get());
  std::printf(
      "%.3g binaries, %.0f resolved, the rest below %.1f mHz: %.1f CPU s, %ld MiB at most\n",
      static_cast<double>(info.binary_count), static_cast<double>(info.resolved_count),
      1e3 * info.highest_frequency_hz, building_s, usage.ru_maxrss / 1024);

  std::vector<std::vector<double>> days(kDayCount);
  const auto cut_days_ms = [&](int64_t domain) {
    scene.layout.domain = domain;
    return 1e3 / kDayCount * cpu_seconds([&] {
             for (size_t day = 0; day < kDayCount; ++day) {
               scene.layout.start_time_s = static_cast<double>(day) * kDayS;
               days[day] = scene.data(foreground, 2 * kBinCount);
             }
           });
  };
  std::printf("a day's time series: %.1f CPU ms\n", cut_days_ms(KNELL_DOMAIN_TIME));
  std::printf("a day's spectrum: %.1f CPU ms\n", cut_days_ms(KNELL_DOMAIN_FREQUENCY));
  print_levels(days);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
