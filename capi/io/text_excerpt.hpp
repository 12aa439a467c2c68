#pragma once

#include <absl/functional/function_ref.h>

#include "capi/io/text_parts.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {

/// Reads the wanted rows of a time series in text, whose length then costs no memory. Earlier parts
/// of the file are passed over unconverted, and later ones are not read.
class TextExcerpt {
 public:
  /// Where a part's first row is, beside the wanted ones. One in doubt counts as among them.
  enum class Side : std::uint8_t { kBefore, kAmong, kAfter };

  static absl::StatusOr<TextExcerpt> open(const std::string& path);

  /// The file's first part, which fixes its format.
  [[nodiscard]] const TextTable& opening() const { return opening_; }

  /// Of a part's first row. One that cannot be read is reported later, if it is kept.
  [[nodiscard]] std::optional<detector::GpsTime> first_time(std::string_view part,
                                                            size_t column) const;

  /// The file's first row, and then the parts that hold the wanted ones. `side_of` sees each part
  /// after the first, in order. Call it once.
  absl::StatusOr<TextTable> read(size_t max_bytes,
                                 absl::FunctionRef<Side(std::string_view)> side_of);

  [[nodiscard]] bool has_last_row() const { return parts_.at_end(); }

 private:
  TextExcerpt(std::string path, TextParts parts, std::string first_part, TextTable opening);

  std::string path_;
  TextParts parts_;
  TextTable opening_;
  std::string head_;  ///< Up to the end of the first row.
  std::string kept_;
};

}  // namespace knell::io
