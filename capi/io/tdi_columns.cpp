#include "capi/io/tdi_columns.hpp"

#include <absl/strings/str_format.h>

#include <numeric>

namespace knell::io {
namespace {

/// The ways to head one column, where '@' stands for the channel's name.
using Spellings = std::vector<std::string_view>;

struct Layout {
  Spellings axis;
  std::vector<Spellings> parts;  ///< Of each channel.
  const char* expected;
};

Layout layout_of(TdiDomain domain) {
  if (domain == TdiDomain::kTime) {
    return {{"time", "time_s", "times", "t"}, {{"@", "tdi_@"}}, "time, A, E or time, X, Y, Z"};
  }
  return {{"frequency", "frequency_hz", "freq", "f"},
          {{"@_real", "@_re", "real_@", "re_@"}, {"@_imag", "@_im", "imag_@", "im_@"}},
          "frequency, A_real, A_imag, E_real, E_imag or the same for X, Y, Z"};
}

std::optional<size_t> find_part(const TextTable& table, const Spellings& spellings,
                                const std::string& channel) {
  for (const std::string_view spelling : spellings) {
    const std::string heading = std::string(spelling).replace(spelling.find('@'), 1, channel);
    if (const std::optional<size_t> column = table.find_column({heading})) return column;
  }
  return std::nullopt;
}

/// The columns of the channels with these one-letter names, if the header has them all.
std::optional<std::vector<size_t>> find_channels(const TextTable& table, const Layout& layout,
                                                 std::string_view letters, const char* suffix) {
  std::vector<size_t> columns;
  for (const char letter : letters) {
    for (const Spellings& part : layout.parts) {
      const std::optional<size_t> column = find_part(table, part, letter + std::string(suffix));
      if (!column) return std::nullopt;
      columns.push_back(*column);
    }
  }
  return columns;
}

}  // namespace

absl::StatusOr<TdiColumns> find_tdi_columns(const TextTable& table, TdiDomain domain) {
  const Layout layout = layout_of(domain);
  const size_t axis = table.find_column(layout.axis).value_or(table.column_count());
  for (const std::string_view letters : {"ae", "xyz"}) {
    for (const char* suffix : {"", "2"}) {
      std::optional<std::vector<size_t>> columns = find_channels(table, layout, letters, suffix);
      if (!columns) continue;
      // A first column that is no channel is the axis under any name; "T" may be a channel too.
      const bool axis_is_first = std::ranges::count(*columns, 0) == 0 &&
                                 (axis == table.column_count() ||
                                  (axis == table.find_column({"t"}) && axis > columns->back()));
      if (!axis_is_first && axis == table.column_count()) {
        return table.error_at(
            0, absl::StrFormat("the header has no column '%s'", layout.axis.front()));
      }
      columns->insert(columns->begin(), axis_is_first ? 0 : axis);
      return TdiColumns{*std::move(columns), letters.size() == 3,
                        *suffix == '2' ? std::optional(2) : std::nullopt};
    }
  }

  if (axis == 0) {
    return table.error_at(
        0, absl::StrFormat("the header does not name the channels; expected %s", layout.expected));
  }
  const bool is_michelson = table.column_count() == 1 + 3 * layout.parts.size();
  if (!is_michelson && table.column_count() != 1 + 2 * layout.parts.size()) {
    return table.error_at(
        0, absl::StrFormat("found %d columns, expected %s, or a header that names them",
                           table.column_count(), layout.expected));
  }
  std::vector<size_t> columns(table.column_count());
  std::iota(columns.begin(), columns.end(), 0);
  return TdiColumns{std::move(columns), is_michelson, std::nullopt};
}

}  // namespace knell::io
