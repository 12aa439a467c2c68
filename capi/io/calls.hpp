#pragma once

// libknell-io uses libknell as any host does, through knell.h.

#include <absl/status/statusor.h>

#include <exception>
#include <vector>

#include "capi/calls.hpp"

namespace knell::io {

using capi::call;
using capi::defaults;
using capi::get;
using capi::Owned;

inline std::string version_text() {
  int64_t number = 0;
  return get<const char*>(knell_version_get, &number);
}

/// Runs `body`, and puts `where` in front of the message of any Failure.
template <class Body>
auto within(const std::string& where, Body body) {
  try {
    return body();
  } catch (const capi::Failure& failure) {
    throw capi::Failure(failure.status(), capi::concat(where, ": ", failure.what()));
  }
}

/// Throws a reader's error.
inline void check(const absl::Status& status) {
  if (!status.ok()) capi::refuse(std::string(status.message()));
}

template <class T>
T checked(absl::StatusOr<T> result) {
  check(result.status());
  return *std::move(result);
}

/// Calls `body` for each index below `count` on the pool's threads.
inline void for_each_index(const knell_pool* pool, size_t count,
                           absl::FunctionRef<void(size_t)> body) {
  struct Work {
    absl::FunctionRef<void(size_t)> body;
    std::vector<std::exception_ptr> failures;
  } work = {body, std::vector<std::exception_ptr>(count)};
  const knell_task_function task = [](int64_t index, void* context) {
    Work& shared = *static_cast<Work*>(context);
    try {
      shared.body(index);
    } catch (...) {
      shared.failures[index] = std::current_exception();
    }
  };
  call(knell_pool_run, pool, static_cast<int64_t>(count), task, &work);
  for (const std::exception_ptr& failure : work.failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace knell::io
