#pragma once

// The readers behind read_strain_file, which checks that the segment is whole.

#include <optional>

#include "capi/io/strain_file.hpp"

namespace knell::io {

/// What a reader found. It keeps no strain if the file does not reach the merger.
struct StrainExcerpt {
  StrainFile file;
  detector::GpsTime file_start;
  std::optional<detector::GpsTime> file_end;  ///< Unknown, if a text was not read that far.
};

absl::StatusOr<StrainExcerpt> read_strain_hdf5(const std::string& path,
                                               const StrainRequest& request);
absl::StatusOr<StrainExcerpt> read_strain_text(const std::string& path,
                                               const StrainRequest& request);

/// For more than StrainFile::kMaxSamples.
absl::Status too_many_samples(const std::string& path, double sample_rate_hz);

}  // namespace knell::io
