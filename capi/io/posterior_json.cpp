// bilby keeps columns under posterior.content. PESummary keeps rows under
// LABEL.posterior_samples.samples beside their parameter_names, or in its plain format, columns
// under posterior_samples.

#include <nlohmann/json.hpp>

#include "capi/boundary.hpp"
#include "capi/io/case_table.hpp"
#include "capi/io/posterior_file.hpp"
#include "capi/io/text_cells.hpp"

namespace knell::io {

using capi::require;

namespace {

/// Copying a value recurses, and each key is sought among those before it.
constexpr size_t kMaxDepth = 100;
constexpr size_t kMaxTopKeys = 10'000;

/// Makes two or more characters an empty list, which is no number.
void blank(std::string& text, size_t start, size_t length) {
  std::fill_n(&text[start], length, ' ');
  text[start] = '[';
  text[start + length - 1] = ']';
}

/// Blanks Python's NaN, Infinity and -Infinity, which JSON lacks. It blanks an object in a list
/// too, which holds no samples, since the parser would search the whole list after each.
void simplify(std::string& text) {
  std::vector<size_t> opened;
  std::optional<size_t> listed_object;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == '\\') ++i;
    if (in_string || i >= text.size()) continue;
    if (text[i] == '[' || text[i] == '{') {
      const bool is_in_list = !opened.empty() && text[opened.back()] == '[';
      if (text[i] == '{' && is_in_list && !listed_object) listed_object = i;
      opened.push_back(i);
      require(opened.size() <= kMaxDepth, "it nests more than ", kMaxDepth, " levels deep");
    } else if ((text[i] == ']' || text[i] == '}') && !opened.empty()) {
      if (listed_object == opened.back()) {
        blank(text, opened.back(), i + 1 - opened.back());
        listed_object.reset();
      }
      opened.pop_back();
    }
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (text[i] != word[0] || text.compare(i, word.size(), word) != 0) continue;
      blank(text, i, word.size());
      i += word.size() - 1;
    }
  }
}

/// Without what cannot be the wanted samples, which is most of a file.
Json parse(std::string text, const PosteriorQuery& query) {
  simplify(text);
  size_t top_key_count = 0;
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (event != Json::parse_event_t::key) return true;
    const auto& key = value.get_ref<const std::string&>();
    if (depth == 1) {
      require(++top_key_count <= kMaxTopKeys, "it has more than ", kMaxTopKeys, " top-level keys");
      return key != "nested_samples" && key != "samples" && key != "walkers";
    }
    return key == "content" || key == "posterior_samples" || key == "parameter_names" ||
           key == "samples" || query.wants(key);
  };
  try {
    return Json::parse(text, keep);
  } catch (const Json::exception& failure) {
    capi::refuse("it is not valid JSON, and may be cut short: ", failure.what());
  }
}

const Json& member(const Json& object, const char* key) {
  static const Json kNothing;
  return object.is_object() && object.contains(key) ? object[key] : kNothing;
}

double number_of(const Json& cell) {
  return cell.is_number() ? cell.get<double>() : capi::kNotGiven;
}

PosteriorColumns from_columns(const Json& table, const PosteriorQuery& query) {
  PosteriorColumns columns;
  for (const auto& [name, cells] : table.items()) {
    if (!query.wants(name) || !cells.is_array()) continue;
    require_row_count(cells.size());
    std::vector<double>& column = columns[plain_heading(name)];
    column.resize(cells.size());
    std::transform(cells.begin(), cells.end(), column.begin(), number_of);
  }
  return columns;
}

PosteriorColumns from_rows(const Json& names, const Json& rows, const PosteriorQuery& query) {
  require_row_count(rows.size());
  PosteriorColumns columns;
  for (size_t k = 0; k < names.size(); ++k) {
    if (!names[k].is_string() || !query.wants(names[k].get<std::string>())) continue;
    std::vector<double>& column = columns[plain_heading(names[k].get<std::string>())];
    column.clear();
    for (const Json& row : rows) {
      require(row.is_array() && row.size() == names.size(), "draw ", column.size() + 1,
              " does not have a value for each of the ", names.size(), " parameter_names");
      column.push_back(number_of(row[k]));
    }
  }
  return columns;
}

}  // namespace

PosteriorColumns read_posterior_json(std::string text, const PosteriorQuery& query) {
  const Json document = parse(std::move(text), query);
  std::vector<std::string> labels;
  std::vector<const Json*> tables;
  const auto add = [&](const std::string& label, const Json& table) {
    if (!table.is_object()) return;
    labels.push_back(label);
    tables.push_back(&table);
  };
  const Json& own_label = member(document, "label");
  add(own_label.is_string() ? own_label.get<std::string>() : "posterior",
      member(member(document, "posterior"), "content"));
  add("posterior_samples", member(document, "posterior_samples"));
  for (const auto& [label, analysis] : document.items()) {
    add(label, member(analysis, "posterior_samples"));
  }
  const Json& table = *tables[query.choose(labels)];
  const Json& names = member(table, "parameter_names");
  const Json& rows = member(table, "samples");
  return names.is_array() && rows.is_array() ? from_rows(names, rows, query)
                                             : from_columns(table, query);
}

}  // namespace knell::io
