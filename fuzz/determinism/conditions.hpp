#pragma once

// All that may change between two runs of one problem without changing a byte of their results.

#include <fuzzer/FuzzedDataProvider.h>

#include <optional>
#include <string>

#include "capi/selftest/problems.hpp"

namespace knell::fuzz {

struct Machine {
  /// Switches every kernel to this target, and gives a pool of these threads.
  [[nodiscard]] capi::Owned<knell_pool> use() const;

  std::int64_t thread_count = 1;
  std::int64_t simd_target = 0;  ///< Highway's bit for it, or 0 for the CPU's best.
};

/// By default, the plainest way to run.
struct Conditions {
  static Conditions draw(FuzzedDataProvider& input);
  [[nodiscard]] std::string describe() const;

  Machine machine;

  bool uses_workspace = true;
  size_t workspace_offset = 0;
  std::uint8_t stale_byte = 0;

  bool uses_callbacks = true;
  size_t batch_size = SIZE_MAX;  ///< Of the calls that a list of points is parted into.

  /// After so many steps, or at its end, the run is saved and freed. Another is made on
  /// `next_machine`, takes `discarded_steps` steps, and loads the checkpoint.
  std::optional<size_t> checkpoint_step;
  Machine next_machine;
  size_t discarded_steps = 0;
};

}  // namespace knell::fuzz
