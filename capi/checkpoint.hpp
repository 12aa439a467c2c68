#pragma once

// A checkpoint is a run of 64-bit words and byte strings, in the machine's byte order:
//
//   "KNELLCKP", format version, KNELL_VERSION, the Fingerprint's three hashes,
//   from format 2 on, its two sketches and its eight sizes, as doubles,
//   for each section: the length of its name, the name, the length of its bytes, the bytes,
//   and the XXH3 hash of all that goes before.

#include <array>
#include <cstdint>

#include "capi/digest.hpp"
#include "lib/base/state.hpp"

namespace knell::capi {

/// All that a run depends on and that its state does not hold.
struct Fingerprint {
  struct Size {
    const char* name = nullptr;
    double value = 0;
  };

  Digest priors = {};
  std::uint64_t settings = 0;
  Digest data = {};
  /// The settings whose defaults a release may change, so that a refusal can say what to state.
  std::array<Size, 8> sizes = {};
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

/// For a `check`.
void require_sound_state(bool is_sound);

}  // namespace knell::capi
