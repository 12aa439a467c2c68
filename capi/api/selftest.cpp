#include <algorithm>
#include <vector>

#include "capi/selftest/checks.hpp"
#include "lib/math/simd_target.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

constexpr size_t kNameWidth = 24;

std::string_view recorded_hash(std::string_view name) {
  constexpr auto kGolden = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "capi/selftest/golden.inc"
  });
  for (const auto& [check, hash] : kGolden) {
    if (check == name) return hash;
  }
  return "none";
}

std::string hexadecimal(std::uint64_t value) {
  std::array<char, 16> digits;
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
  return std::string(digits.size() - text.size(), '0') + text;
}

std::string computed_hash(const selftest::Check& check, const knell_pool* pool) {
  selftest::Hasher hasher;
  try {
    check.compute(pool, hasher);
  } catch (const Failure& failure) {
    // The inputs are the library's own, so a refusal of them is no fault of the caller's.
    const bool is_short_of_memory = failure.status() == KNELL_OUT_OF_MEMORY;
    throw Failure(is_short_of_memory ? KNELL_OUT_OF_MEMORY : KNELL_INTERNAL_ERROR,
                  concat("the check '", check.name, "' failed: ", failure.what()));
  }
  return hexadecimal(hasher.value());
}

}  // namespace

knell_status knell_selftest_run(int64_t thread_count, char* report, int64_t capacity,
                                knell_error* error) {
  return guard(error, [&] {
    const Span<char> room = array(report, capacity, "report");
    std::string text;
    const auto say = [&](const auto&... pieces) { copy_text(text += concat(pieces...), room); };
    say("");
    const auto pool = make<knell_pool>(knell_pool_create, thread_count);

    const math::SimdTarget target = math::simd_target();
    say("knell ", KNELL_PROJECT_VERSION_TEXT, ", SIMD target ", target.name, "\n");
    if (!target.has_fma) {
      throw Failure(KNELL_INTERNAL_ERROR,
                    "the promise of the same bytes does not hold here: it needs FMA, with AVX2 or "
                    "NEON. Results are still valid, but differ in rounding from other machines'");
    }

    std::vector<std::string_view> differing;
    for (const selftest::Check& check : selftest::checks()) {
      const std::string hash = computed_hash(check, pool.get());
      const std::string_view recorded = recorded_hash(check.name);
      say(check.name, std::string(kNameWidth - check.name.size(), ' '), hash,
          hash == recorded ? "  ok" : concat("  DIFFERS from ", recorded), "\n");
      if (hash != recorded) differing.push_back(check.name);
    }
    if (!differing.empty()) {
      throw Failure(KNELL_INTERNAL_ERROR,
                    "this build and CPU do not give the recorded bytes for: " + join(differing));
    }
    say("All ", selftest::checks().size(), " checks give the recorded bytes.\n");
  });
}
