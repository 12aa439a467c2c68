#include "capi/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace knell::capi {
namespace {

constexpr size_t kLongestQuotedName = 80;

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Levenshtein's distance, blind to letter case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The letters of the longer name that have no partner in the other are cheap, so that
/// "min_freq" is nearer to "minimum_frequency" than to an unrelated name of its own length.
double dissimilarity(std::string_view a, std::string_view b) {
  const size_t longest = std::max(a.size(), b.size());
  const size_t surplus = longest - std::min(a.size(), b.size());
  const double cost = static_cast<double>(edit_distance(a, b)) - 0.5 * static_cast<double>(surplus);
  return cost / static_cast<double>(std::max<size_t>(longest, 1));
}

}  // namespace

std::string_view first_characters(std::string_view text, size_t max_bytes) {
  size_t length = std::min(text.size(), max_bytes);
  const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  return text.substr(0, length);
}

void copy_text(std::string_view text, Span<char> buffer) {
  if (buffer.empty()) return;
  text = first_characters(text, buffer.size() - 1);
  copy(text, buffer);
  buffer[text.size()] = '\0';
}

std::optional<size_t> find_name(std::string_view name, Names known) {
  const auto* const found = std::find(known.begin(), known.end(), name);
  if (found == known.end()) return std::nullopt;
  return found - known.begin();
}

std::string unknown_name(std::string_view what, std::string_view name, Names known) {
  name = first_characters(name, kLongestQuotedName);
  const auto* const nearest = std::min_element(known.begin(), known.end(), [&](auto a, auto b) {
    return dissimilarity(name, a) < dissimilarity(name, b);
  });
  return concat("unknown ", what, " '", name, "'; did you mean '", *nearest,
                "'? Expected one of: ", join(known));
}

}  // namespace knell::capi
