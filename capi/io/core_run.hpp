#pragma once

// The files of a run in the CoRe database (arXiv:2210.16366): data.h5 and metadata.txt.

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capi/io/waveform_file.hpp"

namespace knell::io {

/// Rows of u/M, Re rh/M and Im rh/M of the 2,2 mode, at the largest finite radius if there is one.
absl::StatusOr<std::vector<double>> read_core_mode(const std::string& path);

/// The positive number of the first line that reads "key = number".
std::optional<double> find_setting(Span<const std::string_view> lines, std::string_view key);

/// From the metadata.txt beside a waveform's file, if there is one.
absl::StatusOr<WaveformMetadata> read_core_metadata(const std::string& waveform_path);

}  // namespace knell::io
