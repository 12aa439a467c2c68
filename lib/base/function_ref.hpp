#pragma once

#include <absl/functional/function_ref.h>

namespace knell {

/// A view of a callable, which needs no heap.
using absl::FunctionRef;

}  // namespace knell
