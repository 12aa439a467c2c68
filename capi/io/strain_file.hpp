#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "lib/detector/conditioning.hpp"

namespace knell::io {

/// The part of a file that is wanted.
struct StrainRequest {
  detector::GpsTime merger;
  double duration_s = 0;  ///< Of the segment centred on it, which must be whole.
  double reach_s = 0;     ///< On each side of it. Here the file may end, or have gaps.

  /// Whether the time from `from` up to `to` has a part in the segment.
  [[nodiscard]] bool touches_segment(detector::GpsTime from, detector::GpsTime to) const {
    return from - merger < duration_s / 2 && to - merger > -duration_s / 2;
  }
};

struct StrainFile {
  static constexpr size_t kMaxSamples = size_t{1} << 26;

  detector::GpsTime start;
  double sample_rate_hz = 0;
  std::vector<double> strain;         ///< NaN in gaps.
  std::string detector;               ///< As the file names it, if it does.
  bool fails_quality_checks = false;  ///< At the merger, by the file's own flags.

  [[nodiscard]] detector::StrainSeries series() const { return {start, sample_rate_hz, strain}; }
};

/// Reads HDF5 or text (docs/input-files.md), and keeps no more of it than is wanted.
absl::StatusOr<StrainFile> read_strain_file(const std::string& path, const StrainRequest& request);

}  // namespace knell::io
