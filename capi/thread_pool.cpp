#include "capi/thread_pool.hpp"

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <system_error>

#include "capi/text.hpp"

namespace knell::capi {
namespace {

/// Longer than the serial work between two regions of a fit.
constexpr std::chrono::microseconds kPollingTime{1000};

}  // namespace

size_t available_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return std::clamp<size_t>(std::thread::hardware_concurrency(), 1, ThreadPool::kMaxWorkers);
}

ThreadPool::ThreadPool(size_t worker_count) : worker_count_(worker_count), owner_(getpid()) {
  try {
    for (size_t worker = 1; worker < worker_count; ++worker) {
      threads_.emplace_back([this, worker] { serve(worker); });
    }
  } catch (const std::system_error& error) {
    stop();
    throw std::system_error(error.code(), concat("cannot start ", worker_count, " threads"));
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

bool ThreadPool::inherited() const { return getpid() != owner_; }

void ThreadPool::run(size_t task_count, Task task) {
  if (task_count <= 1 || worker_count_ == 1 || inherited()) {
    return SerialExecutor().run(task_count, task);
  }
  const std::lock_guard turn(turn_);
  task_ = &task;
  task_count_ = task_count;
  unfinished_ = task_count;
  unclaimed_ = task_count;
  wake_sleepers();
  take_tasks(0);
  // Waiting for tasks, not for workers, means that one which has no core holds nobody up.
  wait_until([this] { return unfinished_ == 0; });
}

void ThreadPool::serve(size_t worker) {
  while (!stopping_) {
    take_tasks(worker);
    wait_until([this] { return unclaimed_ > 0 || stopping_; });
  }
}

void ThreadPool::take_tasks(size_t worker) {
  size_t left = unclaimed_;
  while (left > 0) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*task_)(task_count_ - left, worker);
    if (--unfinished_ == 0 && worker != 0) wake_sleepers();
    left = unclaimed_;
  }
}

void ThreadPool::stop() {
  stopping_ = true;
  wake_sleepers();
  for (std::thread& thread : threads_) thread.join();
}

template <class Ready>
void ThreadPool::wait_until(Ready ready) {
  const auto bedtime = std::chrono::steady_clock::now() + kPollingTime;
  while (std::chrono::steady_clock::now() < bedtime) {
    if (ready()) return;
    std::this_thread::yield();
  }
  std::unique_lock lock(sleep_);
  changed_.wait(lock, ready);
}

void ThreadPool::wake_sleepers() {
  const std::lock_guard lock(sleep_);
  changed_.notify_all();
}

}  // namespace knell::capi
