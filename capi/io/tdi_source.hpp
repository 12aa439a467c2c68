#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace knell::io {

/// The rows of a file of TDI time series, which need not all be in memory.
class TdiSource {
 public:
  virtual ~TdiSource() = default;

  /// Rows first ... first + count - 1 of one column. The time is column 0, and the channels follow.
  [[nodiscard]] virtual absl::StatusOr<std::vector<double>> read(size_t column, size_t first,
                                                                 size_t count) const = 0;

  /// Names the file and the row's place in it.
  [[nodiscard]] virtual absl::Status error_at(size_t row, std::string_view message) const = 0;

  size_t row_count = 0;
  /// A text keeps only the file's first row and those around the segment.
  bool has_last_row = true;
  bool is_michelson = true;
  std::optional<int> tdi_generation;
};

/// Tells the data challenges' layouts apart by their datasets.
absl::StatusOr<std::unique_ptr<TdiSource>> open_tdi_hdf5(const std::string& path);

}  // namespace knell::io
