#include "capi/checkpoint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "capi/boundary.hpp"

namespace knell::capi {
namespace {

using Word = std::uint64_t;

struct Header {
  std::array<char, 8> magic = {'K', 'N', 'E', 'L', 'L', 'C', 'K', 'P'};
  /// Raise it with any change to the sections or their meaning, and go on reading released ones.
  Word format_version = 1;
  Word knell_version = KNELL_VERSION;  ///< The writer's, for messages alone.
  Fingerprint fingerprint;
};

Span<const std::byte> name_bytes(const char* name) {
  return {reinterpret_cast<const std::byte*>(name), std::strlen(name)};
}

template <class T>
void put(const T& value, Span<std::byte>& rest) {
  std::memcpy(rest.data(), &value, sizeof(T));
  rest.remove_prefix(sizeof(T));
}

void put_string(Span<const std::byte> bytes, Span<std::byte>& rest) {
  put<Word>(bytes.size(), rest);
  copy(bytes, rest);
  rest.remove_prefix(bytes.size());
}

template <class T>
T peek(Span<const std::byte> bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

/// The next string, if it is there and has this size.
std::optional<Span<const std::byte>> take_string(size_t size, Span<const std::byte>& rest) {
  if (rest.size() < sizeof(Word) + size || peek<Word>(rest) != size) return std::nullopt;
  const auto bytes = rest.subspan(sizeof(Word), size);
  rest.remove_prefix(sizeof(Word) + size);
  return bytes;
}

/// Returns whether the sections were just those that the state has. If not, it is partly changed.
bool copy_sections(State state, Span<const std::byte> checkpoint) {
  auto rest = checkpoint.subspan(sizeof(Header), checkpoint.size() - sizeof(Header) - sizeof(Word));
  bool matches = true;
  state([&](const char* name, Span<std::byte> bytes) {
    matches = matches && take_string(std::strlen(name), rest) == name_bytes(name);
    const auto stored = take_string(bytes.size(), rest);
    matches = matches && stored.has_value();
    if (matches) copy(*stored, bytes);
  });
  return matches && rest.empty();
}

void check_envelope(const Fingerprint& expected, Span<const std::byte> buffer) {
  const Header ours;
  require(buffer.size() >= sizeof(Header) + sizeof(Word),
          "too short to be a checkpoint: ", buffer.size(), " bytes");
  const auto header = peek<Header>(buffer);
  require(header.magic == ours.magic, "not a knell checkpoint");
  require(header.format_version == ours.format_version, "the checkpoint has format ",
          header.format_version, ", from knell version ", header.knell_version,
          "; this knell reads format ", ours.format_version);
  require(hash(buffer.first(buffer.size() - sizeof(Word))) == peek<Word>(buffer.last(sizeof(Word))),
          "the checkpoint is cut short or altered: its checksum is wrong");
  // The seed comes first, since a training's data follow from it.
  require(header.fingerprint.settings == expected.settings,
          "the checkpoint was made with another seed, method or sampler settings");
  require(header.fingerprint.data == expected.data, "the checkpoint was made with other data");
  require(header.fingerprint.priors == expected.priors,
          "the checkpoint was made with other priors");
}

}  // namespace

std::uint64_t hash_bytes(const void* bytes, size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

size_t checkpoint_size(State state) {
  size_t size = sizeof(Header) + sizeof(Word);
  state([&](const char* name, Span<std::byte> bytes) {
    size += 2 * sizeof(Word) + std::strlen(name) + bytes.size();
  });
  return size;
}

void save_checkpoint(State state, const Fingerprint& fingerprint, Span<std::byte> buffer) {
  Span<std::byte> rest = buffer;
  put(Header{.fingerprint = fingerprint}, rest);
  state([&](const char* name, Span<std::byte> bytes) {
    put_string(name_bytes(name), rest);
    put_string(bytes, rest);
  });
  put<Word>(hash_bytes(buffer.data(), buffer.size() - sizeof(Word)), rest);
}

void load_checkpoint(State state, const Fingerprint& fingerprint, Span<const std::byte> buffer,
                     absl::FunctionRef<void()> check) {
  check_envelope(fingerprint, buffer);
  Vector<std::byte> backup(checkpoint_size(state));
  save_checkpoint(state, fingerprint, absl::MakeSpan(backup));
  try {
    require(copy_sections(state, buffer),
            "the checkpoint's sections are not those of this build's sampler");
    check();
  } catch (...) {
    copy_sections(state, backup);
    throw;
  }
}

}  // namespace knell::capi
