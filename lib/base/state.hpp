#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <type_traits>

#include "lib/base/span.hpp"

namespace knell {

/// Is shown each named array that an object carries from one step to the next. Copying them out
/// is a checkpoint; copying them into a fresh object of the same configuration resumes it.
///
/// A checksum finds damage, but not a faulty writer. So an object with counts, indices or loop
/// bounds in its state has a `has_sound_state` too, which says whether it is safe to go on.
using StateVisitor = absl::FunctionRef<void(const char* name, Span<std::byte> bytes)>;

/// `T` must have no padding and no pointers.
template <class T>
Span<std::byte> bytes_of(Span<T> array) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<std::byte*>(array.data()), array.size() * sizeof(T)};
}

}  // namespace knell
