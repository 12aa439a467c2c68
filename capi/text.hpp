#pragma once

// Pieces of messages. Numbers are written with the fewest digits that read back exactly, whatever
// the host's locale.

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "lib/base/span.hpp"

namespace knell::capi {

/// No double or integer needs more characters.
inline constexpr size_t kMaxNumberLength = 24;

inline void append(std::string& text, std::string_view piece) { text += piece; }

template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
void append(std::string& text, Number number) {
  std::array<char, kMaxNumberLength> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string text;
  (append(text, pieces), ...);
  return text;
}

template <class Range>
std::string join(const Range& pieces, std::string_view separator = ", ") {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text += before;
    append(text, piece);
    before = separator;
  }
  return text;
}

/// It cuts no UTF-8 character.
std::string_view first_characters(std::string_view text, size_t max_bytes);

/// Copies as many characters as fit in `buffer` with a final NUL.
void copy_text(std::string_view text, Span<char> buffer);

using Names = Span<const std::string_view>;

std::optional<size_t> find_name(std::string_view name, Names known);

/// "unknown <what> 'name'; did you mean 'nearest'? Expected one of: ...".
std::string unknown_name(std::string_view what, std::string_view name, Names known);

}  // namespace knell::capi
