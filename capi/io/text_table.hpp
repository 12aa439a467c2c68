#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/span.hpp"
#include "lib/detector/gps_time.hpp"

namespace knell::io {

/// A table of numbers in text, as people and programs save it (docs/input-files.md). Cells are
/// converted on request, so columns that nobody asks for may hold anything. Every error is
/// InvalidArgument, and starts with the file's name and the line.
class TextTable {
 public:
  static constexpr size_t kMaxBytes = size_t{1} << 31;
  static constexpr size_t kMaxRows = size_t{1} << 26;
  static constexpr size_t kMaxPreambleLines = 100'000;

  enum class Accept : std::uint8_t { kFinite, kAny };

  /// A table has at least one row.
  static absl::StatusOr<TextTable> read(const std::string& path);
  /// `name` stands for the file in messages, whose line numbers count `lines_left_out` too.
  static absl::StatusOr<TextTable> parse(std::string text, std::string name,
                                         size_t lines_left_out = 0);

  [[nodiscard]] size_t row_count() const { return rows_.size(); }
  [[nodiscard]] size_t column_count() const { return filled_column_count_; }

  /// The title, comment and header lines above the first row, without comment marks.
  [[nodiscard]] const std::vector<std::string_view>& preamble() const { return preamble_; }

  /// The text up to the line after the first row.
  [[nodiscard]] std::string text_to_first_row() const {
    return text_->substr(0, rows_[0].data() - text_->data() + rows_[0].size() + 1);
  }

  /// The column headed by the first of `aliases` (in lower case) that heads any.
  [[nodiscard]] std::optional<size_t> find_column(Span<const std::string_view> aliases) const;

  /// A column for each quantity, which is a list of aliases. A table of just that many columns
  /// needs no header: the quantities that it does not name take the other columns in order.
  [[nodiscard]] absl::StatusOr<std::vector<size_t>> columns_of(
      const std::vector<std::vector<std::string_view>>& quantities) const;

  /// The finite numbers under these headings, row after row.
  [[nodiscard]] absl::StatusOr<std::vector<double>> named_numbers(
      Span<const std::string> names) const;

  /// The numbers in these columns, row after row.
  [[nodiscard]] absl::StatusOr<std::vector<double>> numbers(Span<const size_t> columns,
                                                            Accept accept = Accept::kFinite) const;

  /// A column of seconds, with all the digits that the file gives.
  [[nodiscard]] absl::StatusOr<std::vector<detector::GpsTime>> times(size_t column) const;

  /// "name:line: message", for a fault that the caller finds in a row.
  [[nodiscard]] absl::Status error_at(size_t row, std::string_view message) const;

 private:
  TextTable() = default;

  absl::Status find_rows();
  [[nodiscard]] bool has_row_width(Span<const std::string_view> cells) const;
  void find_headers();
  [[nodiscard]] absl::Status missing_heading(const std::string& name) const;
  [[nodiscard]] absl::Status error_in(std::string_view line, std::string_view message) const;
  template <class Use>
  absl::Status for_each_number(Span<const size_t> columns, Use use) const;

  std::string name_;
  size_t lines_left_out_ = 0;
  std::unique_ptr<const std::string> text_;  ///< The views below point into it.
  std::vector<std::string_view> preamble_;
  std::vector<std::string_view> rows_;
  std::vector<std::vector<std::string>> headers_;  ///< Lines as wide as a row, nearest first.
  char separator_ = ' ';
  size_t filled_column_count_ = 0;  ///< Of the first row, without empty cells at its end.
  size_t padded_column_count_ = 0;  ///< With them.
};

}  // namespace knell::io
