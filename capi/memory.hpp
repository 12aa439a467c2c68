#pragma once

// The shell's memory comes from the calling thread's workspace if it has one, and otherwise from
// the heap. Any thread may release it.

#include <cstddef>
#include <memory>
#include <vector>

#include "lib/base/span.hpp"

namespace knell::capi {

/// Aligned as std::max_align_t.
void* allocate(size_t size);
void release(void* memory) noexcept;

void begin_workspace(Span<std::byte> buffer);

/// Returns the most bytes that it held.
size_t end_workspace();

template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    return static_cast<T*>(capi::allocate(count * sizeof(T)));
  }
  void deallocate(T* memory, size_t /*count*/) { release(memory); }

  bool operator==(const Allocator&) const = default;
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

template <class T, class Argument>
std::shared_ptr<const T> make_shared_const(const Argument& argument) {
  return std::allocate_shared<T>(Allocator<T>(), argument);
}

/// The base of a handle that can live in a workspace.
struct Allocated {
  static void* operator new(size_t size) { return allocate(size); }
  static void operator delete(void* memory) { release(memory); }
};

}  // namespace knell::capi
