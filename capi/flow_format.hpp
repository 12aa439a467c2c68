#pragma once

// A Flow as a safetensors file. docs/flow.md lists its tensors and metadata.

#include <string_view>

#include "capi/flow.hpp"

namespace knell::capi {

std::string encode_flow(const Flow& flow);

/// Refuses a file that is not whole, finite and of a known version.
Flow decode_flow(std::string_view bytes);

}  // namespace knell::capi
