#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "lib/detector/conditioning.hpp"

namespace knell::io {

struct StrainFile {
  detector::GpsTime start;
  double sample_rate_hz = 0;
  std::vector<double> strain;

  [[nodiscard]] detector::StrainSeries series() const { return {start, sample_rate_hz, strain}; }
};

/// Reads GPS time and strain, evenly sampled to within a microsecond, and infers the rate.
absl::StatusOr<StrainFile> read_strain_file(const std::string& path);

}  // namespace knell::io
