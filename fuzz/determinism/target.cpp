// Draws a whole problem, runs it plainly and under drawn conditions, and requires the same bytes.

#include <hwy/targets.h>

#include <cstdio>
#include <cstring>

#include "fuzz/determinism/problems.hpp"

namespace knell::fuzz {
namespace {

constexpr size_t kWorkspaceBytes = 512 << 20;

/// What a run ends with. A problem that is refused must be refused alike.
struct Outcome {
  bool operator==(const Outcome&) const = default;

  std::uint64_t hash = 0;
  std::string refusal;
};

Outcome outcome_of(const Problem& problem, const Conditions& conditions) {
  selftest::Hasher hasher;
  try {
    hwy::SetSupportedTargetsForTest(conditions.machine.simd_target);
    problem(conditions, hasher);
  } catch (const capi::Failure& failure) {
    const knell_status status = failure.status();
    if (status == KNELL_INTERNAL_ERROR || status == KNELL_OUT_OF_MEMORY) throw;
    return {hasher.value(), failure.what()};
  }
  return {hasher.value(), ""};
}

/// Only as much is filled as any run has used, so that the rest takes no time or memory.
class Workspace {
 public:
  Outcome run(const Problem& problem, const Conditions& conditions) {
    if (!conditions.uses_workspace) return outcome_of(problem, conditions);
    std::byte* const start = bytes_.get() + conditions.workspace_offset;
    const size_t capacity = kWorkspaceBytes - conditions.workspace_offset;
    // No thread needs more for itself than a whole run on one thread does.
    const auto threads =
        std::max(conditions.machine.thread_count, conditions.next_machine.thread_count);
    std::memset(start, conditions.stale_byte, std::min<size_t>(capacity, threads * used_));
    capi::call(knell_workspace_begin, start, static_cast<std::int64_t>(capacity));
    Outcome outcome = outcome_of(problem, conditions);
    used_ = capi::get<std::int64_t>(knell_workspace_end);
    return outcome;
  }

 private:
  std::unique_ptr<std::byte[]> bytes_{new std::byte[kWorkspaceBytes]};
  size_t used_ = 0;
};

void check(FuzzedDataProvider& input) {
  static Workspace workspace;
  const Conditions conditions = Conditions::draw(input);
  const Problem problem = draw_problem(input);
  const Outcome plain = workspace.run(problem, {});
  const Outcome varied = workspace.run(problem, conditions);
  if (varied == plain) return;
  std::fprintf(stderr, "The bytes differ with %s.\nPlain: %s\nVaried: %s\n",
               conditions.describe().c_str(), plain.refusal.c_str(), varied.refusal.c_str());
  std::abort();
}

}  // namespace
}  // namespace knell::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  FuzzedDataProvider input(data, size);
  knell::fuzz::check(input);
  return 0;
}
