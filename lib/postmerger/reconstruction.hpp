#pragma once

#include <array>
#include <string_view>

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/fourier.hpp"

namespace knell::postmerger {

/// The median, and the ends of the central 90% credible band.
inline constexpr std::array<double, 3> kReconstructionLevels = {0.05, 0.5, 0.95};
inline constexpr std::array<std::string_view, 3> kLevelNames = {"lower", "median", "upper"};
inline constexpr size_t kMedianRow = 1;

/// Pointwise posterior quantiles, one row for each of kReconstructionLevels.
struct Reconstruction {
  /// The quantile of h+, plus i times that of hx, at the sample_count / 2 times from the merger on.
  /// Row kMedianRow is the median waveform, for `detector::fitting_factor`.
  Rows<Complex> strain;
  /// Of sqrt((|h+(f)|^2 + |hx(f)|^2) / 2), over the band.
  Rows<double> amplitude_per_hz;
};

size_t reconstruction_scratch_size(const detector::Band& band, size_t worker_count);

/// From equally weighted draws (see `Field`). At most 1000, evenly spaced, are used in time and 250
/// in frequency; fewer for segments of over 16384 samples, to bound the memory.
Status reconstruct(const detector::Band& band, Rows<const double> draws, Fourier& fourier,
                   Executor& executor, Arena scratch, const Reconstruction& result);

}  // namespace knell::postmerger
