#pragma once

#include <sys/types.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "lib/base/executor.hpp"

namespace knell::capi {

/// How many cores this process may run on: a batch system's share, not the whole node.
size_t available_cores();

/// The calling thread is worker 0, and takes tasks like the others. The core's parallel regions
/// last about a millisecond, so idle threads poll for a while before they sleep.
class ThreadPool final : public Executor {
 public:
  static constexpr size_t kMaxWorkers = 1024;

  explicit ThreadPool(size_t worker_count);
  ~ThreadPool();

  [[nodiscard]] size_t worker_count() const override { return worker_count_; }

  /// Calls from several threads take turns.
  void run(size_t task_count, Task task) override;

  /// Whether this is a copy that `fork` made. It has no threads, so it runs tasks serially and
  /// must not be destroyed.
  [[nodiscard]] bool inherited() const;

 private:
  void serve(size_t worker);
  void take_tasks(size_t worker);
  void stop();

  template <class Ready>
  void wait_until(Ready ready);
  void wake_sleepers();

  const size_t worker_count_;
  const pid_t owner_;
  std::vector<std::thread> threads_;
  std::mutex turn_;
  std::mutex sleep_;
  std::condition_variable changed_;

  // A worker reads these two only after it has claimed a task, which holds the region open.
  const Task* task_ = nullptr;
  size_t task_count_ = 0;

  std::atomic<size_t> unclaimed_ = 0;
  std::atomic<size_t> unfinished_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace knell::capi
