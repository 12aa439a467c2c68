#pragma once

#include <string_view>

namespace knell::data {

/// The bytes of flow/taiji.safetensors.
std::string_view taiji_flow();

}  // namespace knell::data
