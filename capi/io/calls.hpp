#pragma once

// libknell-io uses libknell as any host does, through knell.h. These make that read like C++.

#include <absl/status/statusor.h>

#include <exception>
#include <memory>
#include <vector>

#include "capi/boundary.hpp"

namespace knell::io {

/// Calls a function of knell.h, and throws its failure.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  knell_error error;
  const knell_status status = function(arguments..., &error);
  if (status != KNELL_OK) throw capi::Failure(status, error.message);
}

/// The same, for a function whose last output is a `T`, which it returns.
template <class T, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T output{};
  call(function, arguments..., &output);
  return output;
}

template <class Options>
Options defaults(knell_status (*init)(Options*, int64_t, knell_error*)) {
  Options options;
  call(init, &options, static_cast<int64_t>(sizeof(Options)));
  return options;
}

inline std::string version_text() {
  int64_t number = 0;
  return get<const char*>(knell_version_get, &number);
}

struct Free {
  void operator()(knell_flow* handle) const { knell_flow_free(handle); }
  void operator()(knell_trainer* handle) const { knell_trainer_free(handle); }
  void operator()(knell_foreground* handle) const { knell_foreground_free(handle); }
  void operator()(knell_inspiral* handle) const { knell_inspiral_free(handle); }
  void operator()(knell_mbhb* handle) const { knell_mbhb_free(handle); }
  void operator()(knell_network* handle) const { knell_network_free(handle); }
  void operator()(knell_postmerger* handle) const { knell_postmerger_free(handle); }
  void operator()(knell_sampler* handle) const { knell_sampler_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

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
