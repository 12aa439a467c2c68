#pragma once

// Checkpoints whose contents are wrong and whose checksums are right.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/samples.hpp"

namespace knell::fuzz {

class Forgery {
 public:
  struct Section {
    std::string name;
    size_t offset = 0;
    size_t word_count = 0;  ///< A section of one float counts as a word.
    size_t size = 0;
  };

  explicit Forgery(std::string checkpoint);

  /// Those that are not empty, and then the whole file, with the name "file".
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }

  /// Integers, doubles and pairs of floats that might stand in a word's place.
  [[nodiscard]] std::vector<std::uint64_t> odd_words(const Section& section, size_t index) const;
  void set(const Section& section, size_t index, std::uint64_t word);

  /// "SECTION INDEX VALUE", where the value is a whole number, or else a double such as 1. or nan.
  /// Any other line stands for an edit that follows from its hash.
  void edit(std::string_view line);

  [[nodiscard]] std::string sealed() const;

 private:
  [[nodiscard]] std::uint64_t word_at(size_t offset) const;

  std::string bytes_;
  std::vector<Section> sections_;
};

/// If the checkpoint loads, which they return, these take some steps and ask for every result.
bool resume(Fit fit, const std::string& checkpoint);
bool resume_training(const std::string& checkpoint);

}  // namespace knell::fuzz
