#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lib/mbhb/segment.hpp"

namespace knell::io {

struct Stretch {
  double start_s = 0;
  double duration_s = 0;
};

struct TdiSeriesFile {
  double start_s = 0;
  double step_s = 0;
  /// X, Y and Z, or A and E with the third left empty; with knell's sign.
  std::array<std::vector<double>, 3> channels;
  /// Set if the file's layout or headings imply it.
  std::optional<int> tdi_generation;

  [[nodiscard]] mbhb::TdiSeries series() const {
    return {start_s, step_s, {channels[0], channels[1], channels[2]}};
  }
};

/// Reads text, or HDF5 as the LISA (Sangria, Radler) and Taiji (II) data challenges lay it out.
/// It returns the samples that `plan_segment` needs for the stretch, which must be inside the file
/// and free of gaps and NaN; or with no stretch, all of them.
absl::StatusOr<TdiSeriesFile> read_tdi_series_file(const std::string& path,
                                                   std::optional<Stretch> stretch);

}  // namespace knell::io
