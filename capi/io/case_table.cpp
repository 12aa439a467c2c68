#include "capi/io/case_table.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <ranges>
#include <sstream>

#include "capi/boundary.hpp"
#include "capi/io/files.hpp"

namespace knell::io {

using capi::concat;
using capi::refuse;
using capi::require;

namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::ptrdiff_t kMaxDotsInLine = 1000;

struct Document {
  std::string path;
  CaseTable::Locate locate;
  std::string own_key;
  toml::table top;
  toml::table empty;
  std::shared_ptr<Json> resolved = std::make_shared<Json>(Json::object());
};

/// Keys nest from line to line only through a list or a long string that is left open.
void require_shallow_keys(std::string_view text, const std::string& path) {
  std::ptrdiff_t carried_dots = 0;
  for (const auto range : std::views::split(text, '\n')) {
    const std::string_view line(range.begin(), range.end());
    require(std::ranges::count(line, '.') <= kMaxDotsInLine, path, ": a line has more than ",
            kMaxDotsInLine, " dots");
    const std::string_view values = line.substr(std::min(line.find('='), line.size()));
    const auto has = [&](std::string_view opening) { return values.find(opening) != values.npos; };
    if (!has("[") && !has("'''") && !has(R"(""")")) continue;
    carried_dots += std::ranges::count(line.substr(0, line.rfind('=')), '.');
    require(carried_dots <= kMaxDotsInLine, path, ": the keys of its lists have more than ",
            kMaxDotsInLine, " dots");
  }
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  require_shallow_keys(text, path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse(path, ":", error.source().begin.line, ": not valid TOML: ", error.description());
  }
}

/// A copy has no line number, so no message points into `beneath` as if it were the user's file.
void fill_gaps(toml::table& table, const toml::table& beneath) {
  for (const auto& [key, value] : beneath) {
    toml::node* const stated = table.get(key);
    if (stated == nullptr) {
      table.insert(key.str(), value);
    } else if (stated->is_table() && value.is_table()) {
      fill_gaps(*stated->as_table(), *value.as_table());
    }
  }
}

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return concat("the text ", toml_string(text->get()));
  if (const auto* whole = node.as_integer()) return concat(whole->get());
  if (const auto* number = node.as_floating_point()) return concat(number->get());
  if (node.is_table()) return "a table";
  if (node.is_array()) return "a list";
  return node.is_boolean() ? "true or false" : "a date or time";
}

}  // namespace

struct CaseTable::State {
  std::shared_ptr<const Document> document;
  const toml::table* table;
  std::string name;            ///< Such as "prior.f_peak"; empty at the top.
  Json::json_pointer pointer;  ///< To this table in the resolved case.

  [[nodiscard]] std::string name_of(std::string_view key) const {
    return concat(name, name.empty() || key.empty() ? "" : ".", key);
  }

  [[nodiscard]] std::string where(std::string_view key) const {
    const toml::node* node = table->contains(key) ? table->get(key) : table;
    const auto line = node == &document->top ? 0 : node->source().begin.line;
    const std::string full_name = name_of(key);
    return concat(document->path, line > 0 ? concat(":", line) : "", full_name.empty() ? "" : ": ",
                  full_name);
  }

  [[noreturn]] void expected(std::string_view key, std::string_view what) const {
    const toml::node* node = table->get(key);
    refuse(where(key), " is ", node != nullptr ? describe(*node) : "missing", "; expected ", what);
  }

  void record(std::string_view key, Json value) const {
    (*document->resolved)[pointer / std::string(key)] = std::move(value);
  }

  [[nodiscard]] CaseTable child(const toml::table* inner, std::string_view key,
                                Json::json_pointer place) const {
    return CaseTable(
        std::make_shared<State>(State{document, inner, name_of(key), std::move(place)}));
  }
};

CaseTable CaseTable::read(const std::string& path) {
  CaseTable top = parse(read_file(path, kMaxBytes), path);
  require(!top.keys().empty(), path, ": the case is empty; it needs [source], and its data");
  return top;
}

CaseTable CaseTable::parse(std::string_view text, const std::string& name, Locate locate,
                           std::string_view beneath, std::string_view own_key) {
  const auto document = std::make_shared<Document>();
  document->path = name;
  document->locate = std::move(locate);
  document->own_key = own_key;
  document->top = parse_toml(text, name);
  fill_gaps(document->top, parse_toml(beneath, name));
  return CaseTable(
      std::make_shared<State>(State{document, &document->top, "", Json::json_pointer()}));
}

void CaseTable::allow(capi::Names keys) const {
  for (const auto& [key, value] : *state_->table) {
    if (capi::find_name(key.str(), keys)) continue;
    if (state_->name.empty() && !key.empty() && key.str() == state_->document->own_key) continue;
    refuse(state_->document->path, ":", key.source().begin.line, ": ",
           state_->name.empty() ? "" : state_->name + ": ",
           capi::unknown_name("key", key.str(), keys));
  }
}

std::vector<std::string> CaseTable::keys() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : *state_->table) names.emplace_back(key.str());
  return names;
}

std::string CaseTable::canonical_text() const {
  std::ostringstream text;
  text << toml::json_formatter(*state_->table);
  return text.str();
}

bool CaseTable::has(std::string_view key) const { return state_->table->contains(key); }

bool CaseTable::has_table(std::string_view key) const { return (*state_->table)[key].is_table(); }

double CaseTable::number(std::string_view key, std::optional<double> fallback) const {
  const std::optional<double> value = has(key) ? (*state_->table)[key].value<double>() : fallback;
  if (!value || (has(key) && std::isnan(*value))) state_->expected(key, "a number");
  if (capi::given(*value)) record(key, *value);
  return *value;
}

std::vector<double> CaseTable::numbers(std::string_view key) const {
  const toml::array* list = (*state_->table)[key].as_array();
  if (list == nullptr) return {number(key)};
  std::vector<double> values;
  for (const toml::node& item : *list) values.push_back(item.value_or(capi::kNotGiven));
  if (values.empty() || !std::ranges::all_of(values, capi::given)) {
    state_->expected(key, "one or more numbers");
  }
  return values;
}

bool CaseTable::flag(std::string_view key) const {
  if (has(key) && !(*state_->table)[key].is_boolean()) state_->expected(key, "true or false");
  return (*state_->table)[key].value_or(false);
}

std::int64_t CaseTable::integer(std::string_view key, std::int64_t minimum,
                                std::int64_t fallback) const {
  if (!has(key)) return fallback;
  const auto node = (*state_->table)[key];
  // Through a double, 1e7 is a whole number too.
  const double number = node.value_or(0.5);
  if (!node.is_integer() && (number != std::floor(number) || std::abs(number) > 0x1p62)) {
    state_->expected(key, "a whole number");
  }
  const auto value = node.is_integer() ? node.as_integer()->get() : std::llround(number);
  if (value < minimum) state_->expected(key, concat("at least ", minimum));
  state_->record(key, value);
  return value;
}

std::string CaseTable::text(std::string_view key, std::optional<std::string_view> fallback) const {
  const auto value = has(key) ? (*state_->table)[key].value<std::string_view>() : fallback;
  if (!value || value->find('\0') != std::string::npos) state_->expected(key, "text in quotes");
  record(key, *value);
  return std::string(*value);
}

std::vector<std::string> CaseTable::texts(std::string_view key,
                                          std::vector<std::string> fallback) const {
  if (const toml::array* list = (*state_->table)[key].as_array()) {
    if (!list->is_homogeneous(toml::node_type::string)) {
      state_->expected(key, "one or more texts in quotes");
    }
    fallback.clear();
    for (const toml::node& item : *list) fallback.push_back(item.as_string()->get());
  } else if (has(key) || fallback.size() == 1) {
    return {text(key, fallback.front())};
  }
  state_->record(key, fallback);
  return fallback;
}

std::int64_t CaseTable::choice(std::string_view key, capi::Names names,
                               std::int64_t fallback) const {
  const std::string name = text(key, names[fallback]);
  const auto index = capi::find_name(name, names);
  if (!index) refuse(where(key), ": ", capi::unknown_name("value", name, names));
  return static_cast<std::int64_t>(*index);
}

CaseTable CaseTable::table(std::string_view key) const {
  const toml::table* inner = has(key) ? (*state_->table)[key].as_table() : &state_->document->empty;
  if (inner == nullptr) state_->expected(key, concat("a table, [", state_->name_of(key), "]"));
  return state_->child(inner, key, state_->pointer / std::string(key));
}

std::vector<CaseTable> CaseTable::tables(std::string_view key) const {
  const toml::array* list = (*state_->table)[key].as_array();
  if (list == nullptr || !list->is_array_of_tables()) {
    state_->expected(key, concat("one or more tables, each headed [[", key, "]]"));
  }
  state_->record(key, Json::array());
  std::vector<CaseTable> children;
  for (const toml::node& item : *list) {
    children.push_back(
        state_->child(item.as_table(), key, state_->pointer / std::string(key) / children.size()));
  }
  return children;
}

void CaseTable::record(std::string_view key, double value) const {
  // JSON has no infinity.
  state_->record(key, std::isfinite(value) ? Json(value) : Json(concat(value)));
}

void CaseTable::record(std::string_view key, std::int64_t value) const {
  state_->record(key, value);
}

void CaseTable::record(std::string_view key, std::string_view value) const {
  state_->record(key, value);
}

std::string CaseTable::locate(const std::string& path) const {
  if (state_->document->locate) return state_->document->locate(path);
  return std::filesystem::path(state_->document->path).parent_path() / path;
}

std::string CaseTable::where(std::string_view key) const { return state_->where(key); }

std::shared_ptr<const Json> CaseTable::resolved() const { return state_->document->resolved; }

std::string toml_string(std::string_view text) {
  // A JSON string in ASCII would spell some characters as surrogate pairs, which TOML forbids.
  std::string quoted = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  std::replace(quoted.begin(), quoted.end(), '\x7f', '?');
  return quoted;
}

}  // namespace knell::io
