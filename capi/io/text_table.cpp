#include "capi/io/text_table.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <cmath>

#include "capi/io/text_cells.hpp"

namespace knell::io {
namespace {

using Cells = std::vector<std::string_view>;

constexpr size_t kNowhere = std::string_view::npos;
constexpr const char* kCommaHint = " (decimal commas need quotes, or another separator)";

std::string_view without_comment_mark(std::string_view line) {
  if (!is_comment(line)) return line;
  return line.substr(std::min(line.find_first_not_of(" \t#%!/"), line.size()));
}

size_t filled_count(Span<const std::string_view> cells) {
  while (!cells.empty() && cells.back().empty()) cells.remove_suffix(1);
  return cells.size();
}

/// A line as one separator parts it.
struct Reading {
  Reading(std::string_view line, char separator) : separator(separator) {
    split_cells(line, separator, cells);
    for (const std::string_view cell : cells) {
      if (!cell.empty()) ++(parse_number(cell) ? numbers : words);
    }
  }

  char separator;
  Cells cells;
  int numbers = 0;
  int words = 0;
};

/// The separator that finds the most numbers, and then the fewest words, which also settles whether
/// a comma is a decimal mark. Tabs are blanks, unless the line above lines up with them.
Reading best_reading(std::string_view line, std::string_view above) {
  const auto tabs = std::ranges::count(line, '\t');
  const bool tabbed = tabs > 0 && tabs == std::ranges::count(above, '\t');
  Reading best(line, tabbed ? '\t' : ' ');
  for (const char separator : {' ', ';', '\t', ','}) {
    Reading other(line, separator);
    if (std::pair(other.numbers, best.words) > std::pair(best.numbers, other.words)) {
      best = std::move(other);
    }
  }
  return best;
}

/// A title may hold a number too, but it is mostly words and is not shaped like the next line. One
/// that opens the file may have the next line's width, as "Run 7" has, if it starts with a word.
bool is_row(const Reading& line, std::string_view next, bool opens_file) {
  if (line.numbers == 0) return false;
  if (line.numbers > line.words || next.empty()) return true;
  const Reading below(next, line.separator);
  if (below.numbers == 0 || below.cells.size() != line.cells.size()) return false;
  const std::string_view first = line.cells[0];
  const bool starts_with_word = !first.empty() && std::ranges::all_of(first, absl::ascii_isalnum) &&
                                absl::ascii_isalpha(first[0]) && !parse_number(first);
  return !(opens_file && starts_with_word && parse_number(below.cells[0]));
}

/// Follows the marks in a table's numbers, because 1,500 and 1.500 may each be two different ones.
class DecimalMarks {
 public:
  void see(std::string_view cell) {
    point_.see(cell, '.');
    comma_.see(cell, ',');
  }

  /// A cell whose mark may part thousands, or nothing. Points are decimal unless commas appear.
  [[nodiscard]] std::string_view doubtful_cell() const {
    if (!comma_.is_decimal) return comma_.like_thousands;
    const bool both_are_decimal = point_.is_decimal && !comma_.like_thousands.empty();
    return both_are_decimal ? comma_.like_thousands : point_.like_thousands;
  }

 private:
  struct Mark {
    void see(std::string_view cell, char mark) {
      const size_t at = cell.find(mark);
      if (at == kNowhere) return;
      if (!may_part_thousands(cell, at)) {
        is_decimal = true;
      } else if (like_thousands.empty()) {
        like_thousands = cell;
      }
    }

    bool is_decimal = false;          ///< In some cell, beyond doubt.
    std::string_view like_thousands;  ///< The first cell that leaves it open.
  };

  static bool may_part_thousands(std::string_view cell, size_t mark) {
    if (cell.size() != mark + 4) return false;
    const size_t lead = cell.find_first_of("0123456789");
    return lead < mark && mark - lead <= 3 && cell[lead] != '0' &&
           cell.find_first_not_of("0123456789", mark + 1) == kNowhere;
  }

  Mark point_;
  Mark comma_;
};

}  // namespace

absl::StatusOr<TextTable> TextTable::read(const std::string& path) {
  absl::StatusOr<std::string> text = read_text(path, kMaxBytes);
  if (!text.ok()) return text.status();
  return parse(*std::move(text), path);
}

absl::StatusOr<TextTable> TextTable::parse(std::string text, std::string name,
                                           size_t lines_left_out) {
  TextTable table;
  table.lines_left_out_ = lines_left_out;
  table.name_ = std::move(name);
  table.text_ = std::make_unique<const std::string>(std::move(text));
  if (absl::Status status = table.find_rows(); !status.ok()) return status;
  table.find_headers();
  return table;
}

absl::Status TextTable::find_rows() {
  Lines lines(*text_);
  std::string_view above;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (!is_comment(*line)) {
      const Reading reading = best_reading(*line, above);
      if (reading.cells.size() > kMaxColumns) {
        return error_in(*line, absl::StrFormat("over the limit of %d columns", kMaxColumns));
      }
      if (is_row(reading, Lines(lines).next_uncommented().value_or(""), preamble_.empty())) {
        separator_ = reading.separator;
        filled_column_count_ = filled_count(reading.cells);
        padded_column_count_ = reading.cells.size();
        rows_.push_back(*line);
        break;
      }
    }
    if (preamble_.size() == kMaxPreambleLines) break;
    above = without_comment_mark(*line);
    preamble_.push_back(above);
  }
  if (rows_.empty()) return absl::InvalidArgumentError(name_ + ": found no rows of numbers");
  while (const std::optional<std::string_view> line = lines.next_uncommented()) {
    if (rows_.size() == kMaxRows) {
      return error_in(*line, absl::StrFormat("over the limit of %d rows", kMaxRows));
    }
    rows_.push_back(*line);
  }
  return absl::OkStatus();
}

bool TextTable::has_row_width(Span<const std::string_view> cells) const {
  return cells.size() >= filled_column_count_ && filled_count(cells) <= padded_column_count_;
}

// A header need not have the rows' separator: NumPy writes whatever it is given.
void TextTable::find_headers() {
  Cells cells;
  for (auto line = preamble_.rbegin(); line != preamble_.rend(); ++line) {
    for (const char separator : {separator_, ',', ';', '\t', ' '}) {
      split_cells(*line, separator, cells);
      if (!has_row_width(cells)) continue;
      std::vector<std::string>& header = headers_.emplace_back(cells.size());
      std::ranges::transform(cells, header.begin(), plain_heading);
      break;
    }
  }
}

std::optional<size_t> TextTable::find_column(Span<const std::string_view> aliases) const {
  for (const std::vector<std::string>& header : headers_) {
    for (const std::string_view alias : aliases) {
      const auto found = std::ranges::find(header, alias);
      if (found != header.end()) return found - header.begin();
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<size_t>> TextTable::columns_of(
    const std::vector<std::vector<std::string_view>>& quantities) const {
  std::vector<size_t> columns;
  std::string names;
  for (const std::vector<std::string_view>& aliases : quantities) {
    columns.push_back(find_column(aliases).value_or(kNowhere));
    names += (names.empty() ? "" : ", ") + std::string(aliases.front());
  }
  size_t unnamed = 0;
  for (size_t& column : columns) {
    if (column != kNowhere) continue;
    if (column_count() != columns.size()) {
      return error_at(
          0, absl::StrFormat("found %d columns, expected %d (%s) or a header that names them%s",
                             column_count(), columns.size(), names,
                             separator_ == ',' ? kCommaHint : ""));
    }
    while (std::ranges::count(columns, unnamed) > 0) ++unnamed;
    column = unnamed;
  }
  return columns;
}

absl::Status TextTable::missing_heading(const std::string& name) const {
  if (!headers_.empty()) {
    return absl::InvalidArgumentError(name_ + ": the header has no column " + excerpt(name));
  }
  if (preamble_.empty()) {
    return error_at(
        0, "expected a header of column names, such as " + excerpt(name) + ", above this row");
  }
  return error_at(
      0, absl::StrFormat("this row has %d cells, but no header above it has as many names%s",
                         filled_column_count_, separator_ == ',' ? kCommaHint : ""));
}

absl::StatusOr<std::vector<double>> TextTable::named_numbers(Span<const std::string> names) const {
  std::vector<size_t> columns;
  for (const std::string& name : names) {
    const std::string heading = plain_heading(name);
    const std::optional<size_t> column = find_column({heading});
    if (!column) return missing_heading(name);
    for (const std::vector<std::string>& header : headers_) {
      if (std::ranges::count(header, heading) > 1) {
        return absl::InvalidArgumentError(name_ + ": more than one column is headed " +
                                          excerpt(name));
      }
    }
    columns.push_back(*column);
  }
  return numbers(columns);
}

/// `use(cell, value)` returns what it expected instead, or null.
template <class Use>
absl::Status TextTable::for_each_number(Span<const size_t> columns, Use use) const {
  Cells cells;
  DecimalMarks marks;
  const bool has_commas = text_->find(',') != kNowhere;
  for (const std::string_view row : rows_) {
    split_cells(row, separator_, cells);
    if (!has_row_width(cells)) {
      return error_in(
          row, absl::StrFormat("found %d cells in %s, expected %d as in the first row",
                               filled_count(cells), excerpt(trimmed(row)), filled_column_count_));
    }
    for (const size_t column : columns) {
      const std::string_view cell = column < cells.size() ? cells[column] : "";
      const std::optional<double> value = parse_number(cell);
      if (const char* expected = value ? use(cell, *value) : "a number") {
        return error_in(
            row, absl::StrFormat("found %s in column %d, expected %s",
                                 cell.empty() ? "nothing" : excerpt(cell), column + 1, expected));
      }
      if (has_commas) marks.see(cell);
    }
  }
  if (const std::string_view cell = marks.doubtful_cell(); !cell.empty()) {
    return error_in(cell, "the mark in " + excerpt(cell) +
                              " may part decimals or thousands; save the file with decimal points "
                              "and no thousands separators");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> TextTable::numbers(Span<const size_t> columns,
                                                       Accept accept) const {
  std::vector<double> values;
  // A number and its separator take two bytes, which bounds this for rows that turn out short.
  values.reserve(std::min(rows_.size() * columns.size(), text_->size() / 2));
  absl::Status status = for_each_number(columns, [&](std::string_view, double value) {
    values.push_back(value);
    return accept == Accept::kAny || std::isfinite(value) ? nullptr : "a finite number";
  });
  if (!status.ok()) return status;
  return values;
}

absl::StatusOr<std::vector<detector::GpsTime>> TextTable::times(size_t column) const {
  std::vector<detector::GpsTime> values;
  values.reserve(rows_.size());
  absl::Status status =
      for_each_number({column}, [&](std::string_view cell, double seconds) -> const char* {
        if (!(std::abs(seconds) <= detector::GpsTime::kLimitSeconds)) return "a time in seconds";
        values.push_back(precise_time(cell, seconds));
        return nullptr;
      });
  if (!status.ok()) return status;
  return values;
}

absl::Status TextTable::error_at(size_t row, std::string_view message) const {
  return error_in(rows_[row], message);
}

absl::Status TextTable::error_in(std::string_view line, std::string_view message) const {
  const auto number =
      1 + lines_left_out_ + std::count(text_->data(), line.data(), Lines(*text_).terminator());
  return absl::InvalidArgumentError(absl::StrFormat("%s:%d: %s", name_, number, message));
}

}  // namespace knell::io
