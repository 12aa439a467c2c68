#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "capi/text.hpp"

namespace knell::io {

using Json = nlohmann::ordered_json;

/// One table of a case file. A value that is not what was asked for throws a Failure that names the
/// file, line and key. Every value that is read, defaults included, goes into the resolved case.
///
/// A key with no fallback is required. A number whose fallback is NaN is optional.
class CaseTable {
 public:
  static constexpr size_t kMaxBytes = 1 << 20;

  /// The top table of a file.
  static CaseTable read(const std::string& path);

  /// Gives the path to open for one that is written in the text.
  using Locate = std::function<std::string(const std::string&)>;

  /// The top table of `text`, which messages call `name`, laid over `beneath`. Tables merge key by
  /// key; any other value replaces what is beneath it. `own_key` is not the reader's to refuse.
  static CaseTable parse(std::string_view text, const std::string& name, Locate locate = {},
                         std::string_view beneath = {}, std::string_view own_key = {});

  /// Refuses any other key, and suggests the nearest.
  void allow(capi::Names keys) const;

  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> keys() const;
  /// The same for any spelling, order and comments.
  [[nodiscard]] std::string canonical_text() const;

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool has_table(std::string_view key) const;

  double number(std::string_view key, std::optional<double> fallback = {}) const;
  /// A list of one or more, or a single number as a list of one.
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;
  /// False if it is absent.
  [[nodiscard]] bool flag(std::string_view key) const;
  /// A whole number that is at least `minimum`.
  std::int64_t integer(std::string_view key, std::int64_t minimum, std::int64_t fallback) const;
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  /// A list, or a single string as a list of one.
  std::vector<std::string> texts(std::string_view key, std::vector<std::string> fallback) const;
  /// The index of the value among `names`.
  std::int64_t choice(std::string_view key, capi::Names names, std::int64_t fallback) const;

  /// Empty if it is absent.
  [[nodiscard]] CaseTable table(std::string_view key) const;
  /// One or more [[key]] tables.
  [[nodiscard]] std::vector<CaseTable> tables(std::string_view key) const;

  /// Adds a derived value to the resolved case.
  void record(std::string_view key, double value) const;
  void record(std::string_view key, std::int64_t value) const;
  void record(std::string_view key, std::string_view value) const;

  /// A path in the file, which is relative to the file's folder.
  [[nodiscard]] std::string locate(const std::string& path) const;

  /// "file:line: table.key", or with no key, the table itself.
  [[nodiscard]] std::string where(std::string_view key = {}) const;

  /// Of the whole file.
  [[nodiscard]] std::shared_ptr<const Json> resolved() const;

 private:
  struct State;
  explicit CaseTable(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// `text` as a TOML string, quotes included.
std::string toml_string(std::string_view text);

}  // namespace knell::io
