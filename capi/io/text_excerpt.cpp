#include "capi/io/text_excerpt.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/text_cells.hpp"

namespace knell::io {

TextExcerpt::TextExcerpt(std::string path, TextParts parts, std::string first_part,
                         TextTable opening)
    : path_(std::move(path)),
      parts_(std::move(parts)),
      opening_(std::move(opening)),
      head_(opening_.text_to_first_row()),
      kept_(std::move(first_part)) {}

absl::StatusOr<TextExcerpt> TextExcerpt::open(const std::string& path) {
  TextParts parts(path);
  absl::StatusOr<std::string> first_part = parts.next();
  if (!first_part.ok()) return first_part.status();
  absl::StatusOr<TextTable> opening = TextTable::parse(*first_part, path);
  if (!opening.ok()) return opening.status();
  return TextExcerpt(path, std::move(parts), *std::move(first_part), *std::move(opening));
}

std::optional<detector::GpsTime> TextExcerpt::first_time(std::string_view part,
                                                         size_t column) const {
  const std::string row(Lines(part).next_uncommented().value_or(""));
  const absl::StatusOr<TextTable> table = TextTable::parse(head_ + row, path_);
  if (!table.ok() || table->row_count() != 2) return std::nullopt;
  const absl::StatusOr<std::vector<detector::GpsTime>> times = table->times(column);
  return times.ok() ? std::optional(times->back()) : std::nullopt;
}

absl::StatusOr<TextTable> TextExcerpt::read(size_t max_bytes,
                                            absl::FunctionRef<Side(std::string_view)> side_of) {
  size_t lines_left_out = 0;
  for (Side side = Side::kAmong; side != Side::kAfter && !parts_.at_end();) {
    const absl::StatusOr<std::string> part = parts_.next();
    if (!part.ok()) return part.status();
    side = side_of(*part);
    if (side == Side::kBefore) {
      const std::string_view passed = std::string_view(kept_).substr(head_.size());
      lines_left_out += count_line_ends(passed, Lines(head_).terminator());
      kept_.resize(head_.size());
    }
    kept_ += *part;
    if (kept_.size() > max_bytes) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s: the rows around the merger are over the limit of %d GiB, or have no times", path_,
          max_bytes >> 30));
    }
  }
  return TextTable::parse(std::move(kept_), path_, lines_left_out);
}

}  // namespace knell::io
