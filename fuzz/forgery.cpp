#include "fuzz/forgery.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "capi/checkpoint.hpp"
#include "fuzz/spoiler.hpp"

namespace knell::fuzz {
namespace {

using Word = std::uint64_t;

constexpr size_t kHeaderWords = 16;

void ask_for_results(const knell_sampler* sampler) {
  Doubles trace(size_t{KNELL_TRACE_COLUMN_COUNT} * KNELL_TRACE_MAX_ROWS);
  int64_t count = 0;
  attempt(knell_sampler_get_trace, sampler, trace.data(), trace.size(), &count);
  knell_mbhb_diagnostics diagnostics;
  attempt(knell_mbhb_get_diagnostics, sampler, &diagnostics);
  knell_summary summary;
  if (!attempt(knell_sampler_get_summary, sampler, &summary)) return;
  Doubles draws(summary.draw_count * summary.column_count);
  attempt(knell_sampler_get_draws, sampler, draws.data(), draws.size());
  knell_hypothesis hypothesis;
  for (const int kind : {KNELL_HYPOTHESIS_SUBSET, KNELL_HYPOTHESIS_COUNT}) {
    attempt(knell_postmerger_get_hypothesis, sampler, kind, 1, &hypothesis);
  }
}

}  // namespace

Forgery::Forgery(std::string checkpoint) : bytes_(std::move(checkpoint)) {
  const size_t end = bytes_.size() - sizeof(Word);
  for (size_t at = kHeaderWords * sizeof(Word); at < end;) {
    const std::string name = bytes_.substr(at + sizeof(Word), word_at(at));
    at += sizeof(Word) + name.size();
    const size_t size = word_at(at);
    at += sizeof(Word);
    if (size > 0) sections_.push_back({name, at, divide_rounding_up(size, sizeof(Word)), size});
    at += size;
  }
  sections_.push_back({"file", 0, end / sizeof(Word), end});
}

Word Forgery::word_at(size_t offset) const {
  Word word = 0;
  std::memcpy(&word, &bytes_[offset], sizeof(word));
  return word;
}

std::vector<Word> Forgery::odd_words(const Section& section, size_t index) const {
  const Word sound = word_at(section.offset + index * sizeof(Word));
  const std::vector<std::int64_t> integers = odd_integers(static_cast<std::int64_t>(sound));
  std::vector<Word> words(integers.begin(), integers.end());
  for (const double number : odd_numbers(std::bit_cast<double>(sound))) {
    words.push_back(std::bit_cast<Word>(number));
  }
  words.insert(words.end(), {63, 65, 1000, 0x7f7fffff'7f7fffff, 0xff800000'7f800000});
  return words;
}

void Forgery::set(const Section& section, size_t index, Word word) {
  const size_t start = index * sizeof(Word);
  std::memcpy(&bytes_[section.offset + start], &word, std::min(sizeof(Word), section.size - start));
}

void Forgery::edit(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto named = std::ranges::find(sections_, cut(line, ' ').first, &Section::name);
  if (words.size() == 3 && named != sections_.end()) {
    const bool is_whole = words[2].find_first_not_of("0123456789") == std::string_view::npos;
    const Word word = is_whole ? count_in(words[2]) : std::bit_cast<Word>(number_in(words[2]));
    return set(*named, count_in(words[1]) % named->word_count, word);
  }
  const auto below = [&](size_t count, Word purpose) {
    return capi::hash_bytes(line.data(), line.size(), purpose) % count;
  };
  const Section& section = sections_[below(sections_.size(), 1)];
  // An array is filled from its start, so that its later words are seldom in use.
  const size_t reach = std::min(section.word_count, size_t{8} << 2 * below(6, 2));
  const size_t index = below(reach, 3);
  const std::vector<Word> choices = odd_words(section, index);
  set(section, index, choices[below(choices.size(), 4)]);
}

std::string Forgery::sealed() const {
  std::string bytes = bytes_;
  const size_t end = bytes.size() - sizeof(Word);
  const Word checksum = capi::hash_bytes(bytes.data(), end);
  std::memcpy(&bytes[end], &checksum, sizeof(checksum));
  return bytes;
}

bool resume(Fit fit, const std::string& checkpoint) {
  const Owned<knell_sampler> sampler = new_sampler(fit);
  if (!attempt(knell_sampler_load, sampler.get(), checkpoint.data(), checkpoint.size())) {
    return false;
  }
  // A step of the host's is one batch, and a generation takes several.
  take_steps(sampler.get(), fit, fit == Fit::kHost ? 12 : 3);
  ask_for_results(sampler.get());
  return true;
}

bool resume_training(const std::string& checkpoint) {
  const Owned<knell_trainer> trainer = new_trainer();
  if (!attempt(knell_trainer_load, trainer.get(), checkpoint.data(), checkpoint.size())) {
    return false;
  }
  attempt(knell_trainer_step, trainer.get());
  const auto progress = get<knell_training_progress>(knell_trainer_get_progress, trainer.get());
  expect(progress.rounds_done >= 0 && progress.rounds_done <= progress.rounds, "training ends");
  try_make<knell_flow>(knell_trainer_create_flow, trainer.get());
  return true;
}

}  // namespace knell::fuzz
