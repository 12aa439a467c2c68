#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "lib/detector/noise.hpp"

namespace knell::io {

enum class NoiseKind : std::uint8_t { kPsd, kAsd };

struct NoiseFile {
  std::vector<double> frequency_hz;
  std::vector<double> psd_per_hz;

  [[nodiscard]] detector::NoiseTable table() const { return {frequency_hz, psd_per_hz}; }
};

/// Reads frequency and a one-sided PSD or ASD. Values of the other kind's size are refused.
absl::StatusOr<NoiseFile> read_noise_file(const std::string& path, NoiseKind kind);

}  // namespace knell::io
