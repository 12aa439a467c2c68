#include "capi/checkpoint.hpp"

#include <algorithm>
#include <cstring>

#include "capi/boundary.hpp"

namespace knell::capi {
namespace {

using Word = std::uint64_t;

struct Header {
  std::array<char, 8> magic = {'K', 'N', 'E', 'L', 'L', 'C', 'K', 'P'};
  /// Raise it with any change to the sections or their meaning, and go on reading released ones.
  Word format_version = 2;
  Word knell_version = KNELL_VERSION;  ///< The writer's, for messages alone.
  Word priors_hash = 0, settings_hash = 0, data_hash = 0;
  // Format 1 ends here.
  double priors_sketch = kNotGiven, data_sketch = kNotGiven;
  std::array<double, Fingerprint().sizes.size()> sizes = {};

  [[nodiscard]] size_t size() const {
    return format_version == 1 ? offsetof(Header, priors_sketch) : sizeof(Header);
  }
};

Header header_of(const Fingerprint& fingerprint) {
  Header header = {.priors_hash = fingerprint.priors.hash,
                   .settings_hash = fingerprint.settings,
                   .data_hash = fingerprint.data.hash,
                   .priors_sketch = fingerprint.priors.sketch.sum(),
                   .data_sketch = fingerprint.data.sketch.sum()};
  std::ranges::transform(fingerprint.sizes, header.sizes.begin(), &Fingerprint::Size::value);
  return header;
}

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
bool copy_sections(State state, const Header& header, Span<const std::byte> checkpoint) {
  auto rest = checkpoint.subspan(header.size(), checkpoint.size() - header.size() - sizeof(Word));
  bool matches = true;
  state([&](const char* name, Span<std::byte> bytes) {
    matches = matches && take_string(std::strlen(name), rest) == name_bytes(name);
    const auto stored = take_string(bytes.size(), rest);
    matches = matches && stored.has_value();
    if (matches) copy(*stored, bytes);
  });
  return matches && rest.empty();
}

/// Of a checkpoint that is whole, and in a format that this release knows.
Header read_header(Span<const std::byte> buffer) {
  const Header ours;
  Header header = {.format_version = 1};
  const auto read = [&] {
    require(buffer.size() >= header.size() + sizeof(Word),
            "too short to be a checkpoint: ", buffer.size(), " bytes");
    std::memcpy(static_cast<void*>(&header), buffer.data(), header.size());
  };
  read();
  require(header.magic == ours.magic, "not a knell checkpoint");
  require(header.format_version >= 1 && header.format_version <= ours.format_version,
          "the checkpoint has format ", header.format_version, ", from knell version ",
          header.knell_version, "; this knell reads formats up to ", ours.format_version);
  read();
  require(hash(buffer.first(buffer.size() - sizeof(Word))) == peek<Word>(buffer.last(sizeof(Word))),
          "the checkpoint is cut short or altered: its checksum is wrong");
  return header;
}

[[noreturn]] void refuse_settings(const Header& header, const Fingerprint& expected) {
  std::string message = "the checkpoint was made with another seed, method or sampler settings";
  for (size_t k = 0; k < header.sizes.size(); ++k) {
    const auto& [name, value] = expected.sizes[k];
    if (name == nullptr || header.sizes[k] == 0 || header.sizes[k] == value) continue;
    message += concat("; its ", name, " is ", header.sizes[k], ", not ", value);
  }
  refuse(message);
}

void require_same_problem(const Header& header, const Fingerprint& expected) {
  // The seed comes first, since a training's data follow from it.
  if (header.settings_hash != expected.settings) refuse_settings(header, expected);
  require(
      header.data_hash == expected.data.hash || expected.data.sketch.is_near(header.data_sketch),
      "the checkpoint was made with other data");
  require(header.priors_hash == expected.priors.hash ||
              expected.priors.sketch.is_near(header.priors_sketch),
          "the checkpoint was made with other priors");
}

}  // namespace

size_t checkpoint_size(State state) {
  size_t size = sizeof(Header) + sizeof(Word);
  state([&](const char* name, Span<std::byte> bytes) {
    size += 2 * sizeof(Word) + std::strlen(name) + bytes.size();
  });
  return size;
}

void save_checkpoint(State state, const Fingerprint& fingerprint, Span<std::byte> buffer) {
  Span<std::byte> rest = buffer;
  put(header_of(fingerprint), rest);
  state([&](const char* name, Span<std::byte> bytes) {
    put_string(name_bytes(name), rest);
    put_string(bytes, rest);
  });
  put<Word>(hash_bytes(buffer.data(), buffer.size() - sizeof(Word)), rest);
}

void require_sound_state(bool is_sound) {
  require(is_sound, "the checkpoint's checksum is right, but it holds a state that no run reaches");
}

void load_checkpoint(State state, const Fingerprint& fingerprint, Span<const std::byte> buffer,
                     absl::FunctionRef<void()> check) {
  const Header header = read_header(buffer);
  require_same_problem(header, fingerprint);
  Vector<std::byte> backup(checkpoint_size(state));
  save_checkpoint(state, fingerprint, absl::MakeSpan(backup));
  try {
    require(copy_sections(state, header, buffer),
            "the checkpoint's sections are not those of this build's sampler");
    check();
  } catch (...) {
    copy_sections(state, Header(), backup);
    throw;
  }
}

}  // namespace knell::capi
