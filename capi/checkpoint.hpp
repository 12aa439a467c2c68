#pragma once

// A checkpoint is a run of 64-bit words and byte strings, in the machine's byte order:
//
//   "KNELLCKP", format version, KNELL_VERSION, the Fingerprint's three hashes,
//   for each section: the length of its name, the name, the length of its bytes, the bytes,
//   and the XXH3 hash of all that goes before.

#include <cstdint>

#include "lib/base/state.hpp"

namespace knell::capi {

/// XXH3. To hash several arrays, pass each result on as the next seed.
std::uint64_t hash_bytes(const void* bytes, size_t size, std::uint64_t seed = 0);

/// `T` must have no padding.
template <class T>
std::uint64_t hash(Span<const T> values, std::uint64_t seed = 0) {
  return hash_bytes(values.data(), values.size() * sizeof(T), seed);
}

/// Hashes of all that a run depends on and that its state does not hold.
struct Fingerprint {
  std::uint64_t priors = 0;
  std::uint64_t settings = 0;
  std::uint64_t data = 0;
};

/// Shows each section of a run's state to a visitor.
using State = absl::FunctionRef<void(StateVisitor)>;

size_t checkpoint_size(State state);

/// `buffer` has the size that `checkpoint_size` gives.
void save_checkpoint(State state, const Fingerprint& fingerprint, Span<std::byte> buffer);

/// Throws a Failure, and leaves the state as it was, unless the checkpoint is whole and its own.
/// `check` sees the state as loaded, and may throw too.
void load_checkpoint(
    State state, const Fingerprint& fingerprint, Span<const std::byte> buffer,
    absl::FunctionRef<void()> check = [] {});

}  // namespace knell::capi
