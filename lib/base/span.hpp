#pragma once

#include <absl/types/span.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <type_traits>

namespace knell {

using absl::Span;
using std::size_t;
using Complex = std::complex<double>;

/// A view of a dense row-major matrix. A set of points has one point in each row.
template <class T>
class Rows {
 public:
  Rows() = default;
  Rows(T* data, size_t count, size_t width) : data_(data), count_(count), width_(width) {}
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  Rows(Rows<U> other) : Rows(other.data(), other.count(), other.width()) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] Span<T> flat() const { return {data_, count_ * width_}; }
  Span<T> operator[](size_t row) const { return {data_ + row * width_, width_}; }

  /// At most `count` rows from `first` on.
  [[nodiscard]] Rows slice(size_t first, size_t count) const {
    return {data_ + first * width_, std::min(count, count_ - first), width_};
  }

 private:
  T* data_ = nullptr;
  size_t count_ = 0;
  size_t width_ = 0;
};

/// Copies `from` to the front of `to`.
template <class From, class To>
void copy(const From& from, To&& to) {
  std::copy(from.begin(), from.end(), to.begin());
}

template <class Range, class T>
void fill(Range&& range, const T& value) {
  std::fill(range.begin(), range.end(), value);
}

constexpr size_t divide_rounding_up(size_t count, size_t chunk) {
  return (count + chunk - 1) / chunk;
}

constexpr size_t round_up(size_t count, size_t multiple) {
  return divide_rounding_up(count, multiple) * multiple;
}

}  // namespace knell
