#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "lib/base/span.hpp"

namespace knell {

/// Cuts one caller-owned block into aligned arrays.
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

  /// `count` elements of stale contents, or an empty span if the block is too small.
  template <class T>
  Span<T> take_uninitialised(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t offset = used_;
    used_ += round_up(count * sizeof(T), kAlignment);
    if (exhausted() || free_.data() == nullptr) return {};
    return {reinterpret_cast<T*>(free_.data() + offset), count};
  }

  /// Likewise, but zeroed or set to the type's defaults.
  template <class T>
  Span<T> take(size_t count) {
    const Span<T> array = take_uninitialised<T>(count);
    std::uninitialized_value_construct(array.begin(), array.end());
    return array;
  }

  template <class T>
  Rows<T> take_rows(size_t count, size_t width) {
    return {take<T>(count * width).data(), count, width};
  }

  /// `count` objects, each returned by `make()`, which may take arrays of its own.
  template <class Make, class T = std::invoke_result_t<Make>>
  Span<T> take_each(size_t count, Make make) {
    const Span<T> objects = take_uninitialised<T>(count);
    for (size_t i = 0; i < count; ++i) {
      const T object = make();
      if (!exhausted() && !objects.empty()) std::construct_at(objects.data() + i, object);
    }
    return exhausted() ? Span<T>() : objects;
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
