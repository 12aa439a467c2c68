#include "capi/io/posterior_file.hpp"

#include <absl/strings/escaping.h>

#include "capi/io/calls.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/text_cells.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {

using capi::require;

namespace {

PosteriorColumns read_table(std::string text, const std::string& path,
                            const PosteriorQuery& query) {
  require(!query.label, path, " is a table, which holds one analysis; expected no inspiral_label");
  const TextTable table = checked(TextTable::parse(std::move(text), path));
  within(path, [&] { require_row_count(table.row_count()); });
  std::vector<std::string> headings;
  for (const std::string_view heading : query.headings) {
    if (table.find_column({heading})) headings.emplace_back(heading);
  }
  PosteriorColumns columns;
  if (headings.empty()) return columns;
  const std::vector<double> cells = checked(table.named_numbers(headings));
  for (size_t k = 0; k < headings.size(); ++k) {
    std::vector<double>& column = columns[headings[k]];
    for (size_t i = k; i < cells.size(); i += headings.size()) column.push_back(cells[i]);
  }
  return columns;
}

bool is_json(std::string_view text) {
  return trimmed(Lines(text).next().value_or("")).starts_with('{');
}

}  // namespace

bool PosteriorQuery::wants(std::string_view heading) const {
  return std::ranges::count(headings, plain_heading(heading)) > 0;
}

size_t PosteriorQuery::choose(const std::vector<std::string>& labels) const {
  require(!labels.empty(),
          "found no posterior samples; expected a bilby result, a PESummary file or a table");
  if (!label && labels.size() == 1) return 0;
  std::vector<std::string> quoted;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (label == labels[i]) return i;
    quoted.push_back("\"" + absl::Utf8SafeCEscape(labels[i]) + "\"");
  }
  require(!label, "it has no analysis ", excerpt(label.value_or("")),
          "; expected an inspiral_label among ", capi::join(quoted));
  capi::refuse("it holds ", labels.size(), " analyses; choose with inspiral_label among ",
               capi::join(quoted));
}

void require_row_count(size_t count) {
  require(count > 0 && count <= PosteriorQuery::kMaxRows, "it has ", count,
          " draws; expected 1 to ", PosteriorQuery::kMaxRows);
}

PosteriorColumns read_posterior_file(const std::string& path, const PosteriorQuery& query) {
  if (is_hdf5_file(path)) return within(path, [&] { return read_posterior_hdf5(path, query); });
  std::string text = checked(read_text(path, TextTable::kMaxBytes));
  require(!text.starts_with("\x1f\x8b"), path, " is compressed; unpack it with gunzip");
  require(!text.starts_with('\x80'), path, " is a Python pickle; save it as JSON or HDF5");
  if (!is_json(text)) return read_table(std::move(text), path, query);
  return within(path, [&] { return read_posterior_json(std::move(text), query); });
}

}  // namespace knell::io
