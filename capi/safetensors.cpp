#include "capi/safetensors.hpp"

#include <algorithm>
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

/// The library would cast a fraction or a negative number too.
std::vector<size_t> counts_of(const json& list) {
  const auto is_count = [](const json& item) { return item.is_number_unsigned(); };
  require(list.is_array() && std::all_of(list.begin(), list.end(), is_count),
          "the safetensors header is damaged: a shape or an offset is not a list of counts");
  return list;
}

Safetensors decode_entries(const json& header, std::string_view data) {
  Safetensors file;
  size_t total = 0;
  for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
    if (name == kMetadataKey) {
      entry.get_to(file.metadata);
      continue;
    }
    const std::vector<size_t> offsets = counts_of(entry.at("data_offsets"));
    require(offsets.size() == 2, "the safetensors header is damaged: ", name, " needs two offsets");
    const size_t begin = offsets[0], end = offsets[1];
    total += end - begin;
    require(begin <= end && end <= data.size() && total <= data.size(),
            "the weights are cut short or damaged: the tensor ", name, " is not all there");
    file.tensors[name] = {entry.at("dtype"), counts_of(entry.at("shape")),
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
