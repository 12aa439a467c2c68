#pragma once

#include <absl/functional/function_ref.h>

#include "lib/base/span.hpp"

namespace knell {

/// Runs independent tasks. The shell supplies threads, and an embedder may supply its own.
///
/// A task's output may depend on its index but not on its worker, which only selects scratch.
class Executor {
 public:
  using Task = absl::FunctionRef<void(size_t task, size_t worker)>;

  [[nodiscard]] virtual size_t worker_count() const = 0;

  /// Calls `task` once for each index below `task_count`, and returns when all calls have. Calls
  /// that overlap in time get different workers. A task must not call `run`.
  virtual void run(size_t task_count, Task task) = 0;

 protected:
  ~Executor() = default;
};

class SerialExecutor final : public Executor {
 public:
  [[nodiscard]] size_t worker_count() const override { return 1; }

  void run(size_t task_count, Task task) override {
    for (size_t index = 0; index < task_count; ++index) task(index, 0);
  }
};

/// Calls `body(first, count, worker)` on consecutive chunks of `total` items.
template <class Body>
void for_each_chunk(Executor& executor, size_t total, size_t chunk, Body body) {
  executor.run(divide_rounding_up(total, chunk), [&](size_t task, size_t worker) {
    const size_t first = task * chunk;
    body(first, std::min(chunk, total - first), worker);
  });
}

}  // namespace knell
