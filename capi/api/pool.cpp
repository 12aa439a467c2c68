#include "capi/api/pool.hpp"

#include "capi/boundary.hpp"
#include "capi/thread_pool.hpp"

using namespace knell;
using namespace knell::capi;

std::shared_ptr<Executor> knell::capi::executor_of(const knell_pool* pool) {
  if (pool != nullptr) return pool->executor;
  static SerialExecutor serial;
  return {std::shared_ptr<Executor>(), &serial};  // Owns nothing, so it allocates nothing.
}

knell_status knell_pool_create(int64_t thread_count, knell_pool** pool, knell_error* error) {
  return create(pool, error, [&] {
    require_within(thread_count, 0, ThreadPool::kMaxWorkers, "the number of threads");
    const auto destroy = [](ThreadPool* threads) {
      if (!threads->inherited()) delete threads;
    };
    auto handle = std::make_unique<knell_pool>();
    handle->executor.reset(new ThreadPool(thread_count > 0 ? thread_count : available_cores()),
                           destroy);
    return handle;
  });
}

void knell_pool_free(knell_pool* pool) { delete pool; }

knell_status knell_pool_run(const knell_pool* pool, int64_t count, knell_task_function task,
                            void* context, knell_error* error) {
  return guard(error, [&] {
    require(count >= 0, "count is negative: ", count);
    require(task != nullptr, "task is null");
    executor_of(pool)->run(count, [&](size_t index, size_t /*worker*/) noexcept {
      task(static_cast<int64_t>(index), context);
    });
  });
}
