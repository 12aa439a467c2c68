#pragma once

#include <cstddef>
#include <vector>

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"

namespace knell::testing {

/// A block of exactly the size asked for, misaligned and full of rubbish as a host's may be.
class Workspace {
 public:
  explicit Workspace(size_t size)
      : block_(size + 1, std::byte{0xA5}), arena_(absl::MakeSpan(block_).subspan(1)) {}

  Arena& arena() { return arena_; }

 private:
  std::vector<std::byte> block_;
  Arena arena_;
};

/// Runs tasks last to first on changing workers, to expose any dependence on the schedule.
class ShuffledExecutor final : public Executor {
 public:
  explicit ShuffledExecutor(size_t worker_count) : worker_count_(worker_count) {}

  [[nodiscard]] size_t worker_count() const override { return worker_count_; }

  void run(size_t task_count, Task task) override {
    for (size_t index = task_count; index-- > 0;) task(index, calls_++ % worker_count_);
  }

 private:
  size_t worker_count_;
  size_t calls_ = 0;
};

}  // namespace knell::testing
