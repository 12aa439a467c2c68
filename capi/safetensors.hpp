#pragma once

// The safetensors format: the length of a JSON header as 8 little-endian bytes, the header, and
// the tensors' bytes. The header gives each tensor's type, shape and place, and has a table of
// text.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace knell::capi {

struct Tensor {
  std::string type;  ///< Such as F32.
  std::vector<std::size_t> shape;
  std::string bytes;
};

struct Safetensors {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;
};

std::string encode_safetensors(const Safetensors& file);

/// Refuses anything else, and a file that is cut short.
Safetensors decode_safetensors(std::string_view bytes);

}  // namespace knell::capi
