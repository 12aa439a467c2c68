#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "lib/base/span.hpp"

namespace knell {

/// Cuts one caller-owned block into aligned, zeroed arrays.
///
/// An object takes all its arrays in one constructor that writes to none of them. Running that
/// constructor on an empty arena then measures it (see `measure`), so the layout is written once.
/// Check `exhausted()` before touching anything that was taken. Copying an arena gives a scope:
/// what is taken from the copy is free again in the original.
class Arena {
 public:
  /// Wide enough for any SIMD vector, and a cache line, so that threads do not share one.
  static constexpr size_t kAlignment = 64;

  Arena() = default;
  explicit Arena(Span<std::byte> block) {
    const auto address = reinterpret_cast<std::uintptr_t>(block.data());
    free_ = block.subspan(std::min(round_up(address, kAlignment) - address, block.size()));
  }

  /// `count` value-initialised elements, or an empty span if the block is too small.
  template <class T>
  Span<T> take(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t offset = used_;
    used_ += round_up(count * sizeof(T), kAlignment);
    if (exhausted()) return {};
    T* first = reinterpret_cast<T*>(free_.data() + offset);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  template <class T>
  Rows<T> take_rows(size_t count, size_t width) {
    return {take<T>(count * width).data(), count, width};
  }

  /// `count` objects, each returned by `make()`, which may take arrays of its own.
  template <class Make, class T = std::invoke_result_t<Make>>
  Span<T> take_each(size_t count, Make make) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* first = reinterpret_cast<T*>(take<std::byte>(count * sizeof(T)).data());
    for (size_t i = 0; i < count; ++i) {
      const T object = make();
      if (!exhausted()) std::construct_at(first + i, object);
    }
    return exhausted() ? Span<T>() : Span<T>(first, count);
  }

  [[nodiscard]] bool exhausted() const { return used_ > free_.size(); }

  /// The size of a block, at any alignment, that holds all that `carve(arena)` takes.
  template <class Carve>
  static size_t measure(Carve carve) {
    Arena empty;
    carve(empty);
    return empty.used_ + kAlignment;
  }

 private:
  Span<std::byte> free_;
  size_t used_ = 0;
};

}  // namespace knell
