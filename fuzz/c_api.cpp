// Fuzzes sequences of calls of knell.h. An input has lines such as "knell_sampler_tell 0:1 2:7",
// which spoils that call's slot 0 by its variation 1, and its slot 2 by its variation 7.

#include <algorithm>
#include <random>

#include "capi/text.hpp"
#include "fuzz/api_host.hpp"

namespace knell::fuzz {
namespace {

constexpr size_t kMaxCalls = 12;

/// How many slots each call has been seen to have, so that mutations do not miss them.
std::map<std::string_view, size_t> slot_counts;

void run_script(std::string_view script) {
  Host host;
  std::vector<std::string_view> lines = split(script, '\n');
  lines.resize(std::min(lines.size(), kMaxCalls));
  for (const std::string_view line : lines) {
    const auto [name, rest] = cut(line, ' ');
    const Span<const ApiCall> known = api_calls();
    const ApiCall* const api_call = std::ranges::find(known, name, &ApiCall::name);
    if (api_call == known.end()) continue;
    std::map<size_t, size_t> choices;
    for (const std::string_view word : split(rest, ' ')) {
      const auto [slot, variation] = cut(word, ':');
      choices[count_in(slot)] = count_in(variation);
    }
    host.run(*api_call, std::move(choices));
    expect(host.faults.empty(), capi::concat(name, " is sound, but ", capi::join(host.faults)));
    slot_counts[api_call->name] = host.spoiler.slots().size();
  }
}

std::string mutate(std::string_view script, unsigned seed) {
  std::minstd_rand random(seed);
  const auto below = [&](size_t count) { return static_cast<std::ptrdiff_t>(random() % count); };
  const std::vector<std::string_view> parts = split(script, '\n');
  std::vector<std::string> lines(parts.begin(), parts.end());
  const auto kind = lines.empty() ? 0 : below(8);
  auto line = lines.begin() + below(lines.size() + (kind < 3 ? 1 : 0));
  if (kind < 3) {
    line = lines.emplace(line, api_calls()[below(api_calls().size())].name);
  } else if (kind == 3) {
    lines.erase(line);
  } else if (kind == 4) {
    line->resize(std::min(line->rfind(' '), line->size()));
  }
  if (kind == 0 || kind > 4) {
    const auto known = slot_counts.find(cut(*line, ' ').first);
    const size_t slot_count = known != slot_counts.end() ? known->second : 0;
    *line += capi::concat(" ", below(slot_count + 1), ":", 1 + below(1000));
  }
  return capi::join(lines, "\n") + "\n";
}

}  // namespace
}  // namespace knell::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  knell::fuzz::run_script({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(std::uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const std::string script = knell::fuzz::mutate({reinterpret_cast<const char*>(data), size}, seed);
  if (script.size() > max_size) return size;
  std::ranges::copy(script, data);
  return script.size();
}
