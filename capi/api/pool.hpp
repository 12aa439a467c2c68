#pragma once

#include <memory>

#include "capi/include/knell.h"
#include "lib/base/executor.hpp"

struct knell_pool {
  std::shared_ptr<knell::Executor> executor;
};

namespace knell::capi {

/// The pool's threads, or for null the calling thread alone.
std::shared_ptr<Executor> executor_of(const knell_pool* pool);

}  // namespace knell::capi
