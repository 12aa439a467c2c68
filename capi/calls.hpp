#pragma once

// For the parts of the shell that use knell.h as any host does. These make that read like C++.

#include <memory>

#include "capi/boundary.hpp"

namespace knell::capi {

/// Calls a function of knell.h, and throws its failure.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  knell_error error;
  const knell_status status = function(arguments..., &error);
  if (status != KNELL_OK) throw Failure(status, error.message);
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

struct Free {
  void operator()(knell_flow* handle) const { knell_flow_free(handle); }
  void operator()(knell_trainer* handle) const { knell_trainer_free(handle); }
  void operator()(knell_foreground* handle) const { knell_foreground_free(handle); }
  void operator()(knell_inspiral* handle) const { knell_inspiral_free(handle); }
  void operator()(knell_mbhb* handle) const { knell_mbhb_free(handle); }
  void operator()(knell_network* handle) const { knell_network_free(handle); }
  void operator()(knell_pool* handle) const { knell_pool_free(handle); }
  void operator()(knell_postmerger* handle) const { knell_postmerger_free(handle); }
  void operator()(knell_sampler* handle) const { knell_sampler_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

/// Calls a function whose last output is a new handle.
template <class Handle, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  return Owned<Handle>(get<Handle*>(function, arguments...));
}

}  // namespace knell::capi
