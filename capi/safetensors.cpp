#include "capi/safetensors.hpp"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "capi/boundary.hpp"

namespace knell::capi {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr size_t kLengthSize = sizeof(std::uint64_t);
constexpr size_t kMaxHeaderSize = 1 << 20;
constexpr const char* kMetadataKey = "__metadata__";

Safetensors decode_entries(const json& header, std::string_view data) {
  Safetensors file;
  size_t total = 0;
  for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
    if (name == kMetadataKey) {
      entry.get_to(file.metadata);
      continue;
    }
    const auto [begin, end] = entry.at("data_offsets").get<std::array<size_t, 2>>();
    total += end - begin;
    require(begin <= end && end <= data.size() && total <= data.size(),
            "the weights are cut short or damaged: the tensor ", name, " is not all there");
    file.tensors[name] = {entry.at("dtype"), entry.at("shape"),
                          std::string(data.substr(begin, end - begin))};
  }
  return file;
}

}  // namespace

std::string encode_safetensors(const Safetensors& file) {
  json header = {{kMetadataKey, file.metadata}};
  std::string data;
  // Wider types come first, so that every tensor is aligned for a reader that maps the file.
  for (const bool is_wide : {true, false}) {
    for (const auto& [name, tensor] : file.tensors) {
      if (tensor.type.ends_with("64") != is_wide) continue;
      header[name] = {{"dtype", tensor.type},
                      {"shape", tensor.shape},
                      {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
      data += tensor.bytes;
    }
  }
  std::string text = header.dump();
  text.resize(round_up(text.size(), kLengthSize), ' ');
  const auto length = std::bit_cast<std::array<char, kLengthSize>>(std::uint64_t{text.size()});
  return std::string(length.begin(), length.end()) + text + data;
}

Safetensors decode_safetensors(std::string_view bytes) {
  require(bytes.size() > kLengthSize, "too short to be a safetensors file: ", bytes.size(),
          " bytes");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthSize);
  bytes.remove_prefix(kLengthSize);
  require(length <= kMaxHeaderSize && bytes.front() == '{', "not a safetensors file");
  require(length <= bytes.size(), "the weights are cut short within their header");
  try {
    return decode_entries(json::parse(bytes.substr(0, length)), bytes.substr(length));
  } catch (const json::exception& error) {
    refuse("the safetensors header is damaged: ", error.what());
  }
}

}  // namespace knell::capi
