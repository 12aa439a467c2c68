#pragma once

// The pieces of a text table: lines, cells and numbers. None depends on the locale.

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/detector/gps_time.hpp"

namespace knell::io {

inline constexpr size_t kMaxColumns = 10'000;

/// The whole of a file, which may be a pipe.
absl::StatusOr<std::string> read_text(const std::string& path, size_t max_bytes);

/// Walks the lines of a text that are not blank, past any byte-order mark.
class Lines {
 public:
  explicit Lines(std::string_view text);

  std::optional<std::string_view> next();
  std::optional<std::string_view> next_uncommented();

  /// LF, which covers CRLF, or else CR.
  [[nodiscard]] char terminator() const { return terminator_; }

 private:
  std::string_view rest_;
  char terminator_;
};

/// Several times as fast as std::count.
size_t count_line_ends(std::string_view text, char terminator);

bool is_comment(std::string_view line);

std::string_view trimmed(std::string_view text);

/// Replaces `cells`, which come without quotes and outer blanks. The separator ' ' stands for any
/// run of blanks, and then a cell that starts with '#' begins a comment. It stops one cell past
/// kMaxColumns.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Takes a leading '+', a typeset minus, Fortran's D exponent, a decimal comma, NaN and infinity.
std::optional<double> parse_number(std::string_view cell);

/// For a cell that `parse_number` read as `seconds`, within GpsTime::kLimitSeconds.
detector::GpsTime precise_time(std::string_view cell, double seconds);

/// "GPS Time (s)" becomes "gps_time".
std::string plain_heading(std::string_view cell);

/// A user's text for a message: quoted, shortened, and with control characters escaped.
std::string excerpt(std::string_view text);

}  // namespace knell::io
