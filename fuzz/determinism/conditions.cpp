#include "fuzz/determinism/conditions.hpp"

#include <hwy/targets.h>

namespace knell::fuzz {
namespace {

using capi::concat;

std::vector<std::int64_t> fma_targets() {
  std::vector<std::int64_t> targets;
  for (const std::int64_t target : {HWY_AVX2, HWY_AVX3, HWY_NEON}) {
    if ((hwy::SupportedTargets() & target) != 0) targets.push_back(target);
  }
  if (targets.empty()) targets.push_back(0);
  return targets;
}

Machine draw_machine(FuzzedDataProvider& input) {
  static const std::vector<std::int64_t> targets = fma_targets();
  return {input.ConsumeIntegralInRange(1, 5),
          targets[input.ConsumeIntegral<std::uint8_t>() % targets.size()]};
}

std::string describe_machine(const Machine& machine) {
  return concat(machine.thread_count, " threads of ", hwy::TargetName(machine.simd_target));
}

}  // namespace

capi::Owned<knell_pool> Machine::use() const {
  hwy::SetSupportedTargetsForTest(simd_target);
  return capi::make<knell_pool>(knell_pool_create, thread_count);
}

Conditions Conditions::draw(FuzzedDataProvider& input) {
  Conditions drawn = {
      .machine = draw_machine(input),
      .uses_workspace = input.ConsumeIntegralInRange(0, 3) != 3,
      .workspace_offset = input.ConsumeIntegralInRange<size_t>(0, 127),
      .stale_byte = static_cast<std::uint8_t>(~input.ConsumeIntegral<std::uint8_t>()),
      .uses_callbacks = input.ConsumeBool(),
      .batch_size = input.ConsumeIntegralInRange<size_t>(1, 40),
      .checkpoint_step = input.ConsumeIntegralInRange<size_t>(0, 63),
      .next_machine = draw_machine(input),
      .discarded_steps = input.ConsumeIntegralInRange<size_t>(0, 2)};
  // Most runs are short, so early steps get half of the draws.
  if (input.ConsumeBool()) *drawn.checkpoint_step %= 6;
  if (input.ConsumeIntegralInRange(0, 3) == 3) drawn.checkpoint_step.reset();
  return drawn;
}

std::string Conditions::describe() const {
  std::string text = concat(describe_machine(machine), ", batches of ", batch_size, ", ",
                            uses_callbacks ? "callbacks" : "single steps");
  if (uses_workspace) {
    text += concat(", a workspace at offset ", workspace_offset, " full of byte ", int{stale_byte});
  }
  if (checkpoint_step) {
    text += concat(", a checkpoint at step ", *checkpoint_step, " loaded after ", discarded_steps,
                   " steps on ", describe_machine(next_machine));
  }
  return text;
}

}  // namespace knell::fuzz
