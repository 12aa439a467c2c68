#pragma once

#include <optional>
#include <vector>

#include "capi/io/text_table.hpp"

namespace knell::io {

struct TdiColumns {
  /// Time or frequency, then A and E or X, Y and Z. A complex channel is its two parts in turn.
  std::vector<size_t> columns;
  bool is_michelson = false;
  /// 2 for headings such as X2.
  std::optional<int> tdi_generation;
};

enum class TdiDomain : std::uint8_t { kTime, kFrequency };

/// By the header, or by their number if there is none.
absl::StatusOr<TdiColumns> find_tdi_columns(const TextTable& table, TdiDomain domain);

}  // namespace knell::io
