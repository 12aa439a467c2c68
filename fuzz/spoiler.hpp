#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lib/base/span.hpp"

namespace knell::fuzz {

/// Decides which arguments of one call are spoilt, and how. Each decision is a "slot", numbered in
/// the order that they come up, and has a number of variations.
class Spoiler {
 public:
  Spoiler() = default;
  /// From slots to their variations, which wrap round.
  explicit Spoiler(std::map<size_t, size_t> choices) : choices_(std::move(choices)) {}

  /// From 1 to `count`, or 0 to leave the argument sound.
  size_t choose(size_t count);
  bool flips() { return choose(1) == 1; }

  template <class T>
  T one_of(T sound, Span<const T> others) {
    const size_t choice = choose(others.size());
    return choice == 0 ? sound : others[choice - 1];
  }

  double number(double sound);
  std::int64_t integer(std::int64_t sound);
  /// Null, nonsense, or what would suit another argument. No path leaves the scratch folder.
  const char* text(const char* sound);
  /// Spoils one of the values, or all.
  void numbers(Span<double> values);

  /// An array is never shorter than its stated length, which no callee could detect.
  struct Extent {
    size_t size = 0;
    std::int64_t length = 0;
    bool is_null = false;
  };
  Extent extent(size_t sound);

  /// How many variations each slot so far has.
  [[nodiscard]] const std::vector<size_t>& slots() const { return slots_; }

 private:
  std::map<size_t, size_t> choices_;
  std::vector<size_t> slots_;
};

/// The numbers at the edges of their types, and some near `sound`.
std::vector<double> odd_numbers(double sound);
std::vector<std::int64_t> odd_integers(std::int64_t sound);

}  // namespace knell::fuzz
