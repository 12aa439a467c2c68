// libFuzzer's own mutations seldom turn one valid number into another at the edge of its range, or
// keep a line whole. Half of these do, and the input's first line is mostly left alone.

#include <algorithm>
#include <random>

#include "capi/text.hpp"
#include "fuzz/spoiler.hpp"
#include "fuzz/support.hpp"

extern "C" size_t LLVMFuzzerMutate(std::uint8_t* data, size_t size, size_t max_size);

namespace knell::fuzz {
namespace {

void replace_a_number(std::string& text, std::minstd_rand& random) {
  constexpr std::string_view kLetters = "0123456789.e+-";
  const size_t digit = text.find_first_of("0123456789", random() % (text.size() + 1));
  if (digit == std::string::npos) return;
  const size_t start = text.find_last_not_of(kLetters, digit) + 1;
  const size_t length = std::min(text.find_first_not_of(kLetters, digit), text.size()) - start;
  const std::string_view number = std::string_view(text).substr(start, length);
  const auto doubles = odd_numbers(number_in(number));
  const auto integers = odd_integers(static_cast<std::int64_t>(count_in(number)));
  text.replace(start, length,
               random() % 3 == 0 ? capi::concat(integers[random() % integers.size()])
                                 : capi::concat(doubles[random() % doubles.size()]));
}

void change_a_line(std::string& text, std::minstd_rand& random) {
  const std::string noise = capi::concat(random());
  std::vector<std::string_view> lines = split(text, '\n');
  const auto place = [&](size_t extra) {
    return lines.begin() + static_cast<std::ptrdiff_t>(random() % (lines.size() + extra));
  };
  const auto kind = lines.empty() ? 0 : random() % 3;
  if (kind == 1) {
    lines.erase(place(0));
  } else {
    const std::string_view line = kind == 0 ? noise : *place(0);
    lines.insert(place(1), line);
  }
  text = capi::join(lines, "\n") + "\n";
}

}  // namespace
}  // namespace knell::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(std::uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  std::uint8_t* const line_end = std::find(data, data + size, '\n');
  const auto kind = random() % 16;
  if (kind == 0 || line_end + 1 >= data + max_size || line_end == data + size) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  const size_t kept = line_end + 1 - data;
  if (kind < 8 && size > kept) {
    return kept + LLVMFuzzerMutate(data + kept, size - kept, max_size - kept);
  }
  std::string text(data + kept, data + size);
  (kind < 13 ? knell::fuzz::replace_a_number : knell::fuzz::change_a_line)(text, random);
  if (kept + text.size() > max_size) return size;
  std::ranges::copy(text, data + kept);
  return kept + text.size();
}
