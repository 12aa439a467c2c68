#include "capi/io/text_cells.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "capi/text.hpp"

namespace knell::io {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// Where the quote that opens `text` closes. A doubled quote stands for itself.
size_t closing_quote(std::string_view text) {
  if (text.empty() || (text[0] != '"' && text[0] != '\'')) return kNowhere;
  size_t close = text.find(text[0], 1);
  while (close != kNowhere && close + 1 < text.size() && text[close + 1] == text[0]) {
    close = text.find(text[0], close + 2);
  }
  return close;
}

/// Removes the cell at the front of `rest`, and leaves the separator after it.
std::string_view take_cell(std::string_view& rest, char separator) {
  const size_t close = closing_quote(rest);
  const auto* const from = rest.begin() + (close == kNowhere ? 0 : close);
  const auto* const end = separator == ' '
                              ? std::find_if(from, rest.end(), [](char c) { return is_blank(c); })
                              : std::find(from, rest.end(), separator);
  std::string_view cell(rest.begin(), end);
  rest.remove_prefix(cell.size());
  while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
  if (close == kNowhere || close + 1 != cell.size()) return cell;
  return trimmed(cell.substr(1, close - 1));
}

std::optional<double> parse_standard(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// As std::from_chars wants it.
std::string standard_spelling(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  std::string text = absl::StrReplaceAll(std::string(cell), {{"\u2212", "-"}});
  for (char& c : text) {
    if (c == ',') c = '.';
    if (c == 'd' || c == 'D' || c == 'E') c = 'e';
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> read_text(const std::string& path, size_t max_bytes) {
  const auto failure = [&](const std::string& why) {
    return absl::InvalidArgumentError(path + ": cannot be read: " + why);
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) return failure(std::generic_category().message(errno));

  const std::string too_large = absl::StrFormat("it is over the limit of %d MiB", max_bytes >> 20);
  std::string text;
  std::error_code size_unknown;
  if (const auto size = std::filesystem::file_size(path, size_unknown); !size_unknown) {
    if (size > max_bytes) return failure(too_large);
    text.reserve(size);
  }
  std::vector<char> block(size_t{1} << 16);
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    const std::string_view part(block.data(), count);
    if (part.find('\0') != kNowhere) return failure("it is binary or UTF-16; expected UTF-8 text");
    if (text.size() + count > max_bytes) return failure(too_large);
    text += part;
  }
  if (std::ferror(file.get()) != 0) return failure(std::generic_category().message(errno));
  return text;
}

Lines::Lines(std::string_view text)
    : rest_(text), terminator_(text.find('\n') == kNowhere ? '\r' : '\n') {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find(terminator_));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    // A spreadsheet saves a blank row as its separators.
    const auto is_filler = [](char c) { return is_blank(c) || c == ',' || c == ';' || c == '"'; };
    if (!std::ranges::all_of(line, is_filler)) return line;
  }
  return std::nullopt;
}

std::optional<std::string_view> Lines::next_uncommented() {
  std::optional<std::string_view> line = next();
  while (line && is_comment(*line)) line = next();
  return line;
}

size_t count_line_ends(std::string_view text, char terminator) {
  size_t count = 0;
  for (size_t at = text.find(terminator); at != kNowhere; at = text.find(terminator, at + 1)) {
    ++count;
  }
  return count;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || line[0] == '-' || absl::ascii_isdigit(line[0])) return false;
  // A spreadsheet's error values, such as #N/A and #DIV/0!, start a row that must not be lost.
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('!') ||
         line.starts_with("//");
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const bool by_blanks = separator == ' ';
  while (cells.size() <= kMaxColumns) {
    while (!line.empty() && is_blank(line[0]) && (by_blanks || line[0] != separator)) {
      line.remove_prefix(1);
    }
    if (by_blanks && (line.empty() || line[0] == '#')) return;
    cells.push_back(take_cell(line, separator));
    if (line.empty()) return;
    line.remove_prefix(1);
  }
}

std::optional<double> parse_number(std::string_view cell) {
  if (const std::optional<double> value = parse_standard(cell)) return value;
  // The commas of "1, 2" and "1 ,2" are separators.
  if (cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  return parse_standard(standard_spelling(cell));
}

detector::GpsTime precise_time(std::string_view cell, double seconds) {
  // Below this, one double resolves a nanosecond.
  if (seconds < 1e6) return detector::GpsTime::from_seconds(seconds);
  std::string digits;
  for (const char c : cell.substr(0, cell.find_first_of("eEdD"))) {
    if (absl::ascii_isdigit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  // `seconds` may have been rounded up to a power of ten, which has one more digit.
  const std::string rounded = std::to_string(static_cast<std::int64_t>(seconds));
  const size_t whole_count = rounded.size() - (rounded[0] == '1' && digits[0] == '9' ? 1 : 0);
  digits.resize(std::max(digits.size(), whole_count + 1), '0');
  return {std::stoll(digits.substr(0, whole_count)),
          parse_standard("0." + digits.substr(whole_count)).value_or(0)};
}

std::string plain_heading(std::string_view cell) {
  std::string name(trimmed(cell.substr(0, cell.find_first_of("(["))));
  for (char& c : name) c = c == ' ' || c == '-' ? '_' : absl::ascii_tolower(c);
  return name;
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 40;
  const std::string shown =
      absl::Utf8SafeCHexEscape(std::string(capi::first_characters(text, kLongest)));
  return "'" + shown + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace knell::io
