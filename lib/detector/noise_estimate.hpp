#pragma once

// The PSD of the strain around a merger, by Welch's method (docs/detectors.md).

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/math/fourier.hpp"

namespace knell::detector {

/// Strain further than this from the merger is not used.
inline constexpr double kEstimateReachS = 32;

/// The estimate scatters by 1 / sqrt(averages), and makes a fit overconfident by 1 / averages.
inline constexpr size_t kMinAverages = 64;

/// The most samples in one periodogram.
inline constexpr size_t kMaxPeriodogramLength = size_t{1} << 16;

/// Strain, which may have gaps, with a merger in it.
struct Surroundings {
  Span<const double> strain;
  double sample_rate_hz = 0;
  double merger_s = 0;    ///< From the first sample.
  double duration_s = 0;  ///< Of the merger's own segment, which is left out.
};

struct WelchPlan {
  size_t length = 0;  ///< The samples in each periodogram, a power of two.
  size_t average_count = 0;

  /// From 0 to the Nyquist frequency.
  [[nodiscard]] size_t frequency_count() const { return length / 2 + 1; }
};

/// The longest periodograms, from about 1 s down to 1/32 s, of which kMinAverages fit between the
/// gaps. If none do, the shortest.
WelchPlan plan_welch(const Surroundings& data);

size_t noise_estimate_scratch_size(const WelchPlan& plan);

/// Writes the one-sided PSD. kOutOfRange if the plan has fewer than kMinAverages.
Status estimate_noise(const Surroundings& data, const WelchPlan& plan, Fourier& fourier,
                      Arena scratch, Span<double> psd_per_hz);

}  // namespace knell::detector
