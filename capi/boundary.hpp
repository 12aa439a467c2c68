#pragma once

// Where C meets C++. Inside the shell a failure is an exception; `guard` turns it into a status.

#include <absl/functional/function_ref.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>

#include "capi/include/knell.h"
#include "capi/memory.hpp"
#include "capi/text.hpp"
#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"

namespace knell::capi {

/// An optional double that the caller left out.
inline constexpr double kNotGiven = std::numeric_limits<double>::quiet_NaN();
inline bool given(double value) { return !std::isnan(value); }

class Failure : public std::runtime_error {
 public:
  Failure(knell_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] knell_status status() const { return status_; }

 private:
  knell_status status_;
};

/// The body of every C function runs inside this.
knell_status guard(knell_error* error, absl::FunctionRef<void()> body) noexcept;

template <class... Pieces>
[[noreturn]] void refuse(const Pieces&... message) {
  throw Failure(KNELL_INVALID_INPUT, concat(message...));
}

template <class... Pieces>
void require(bool condition, const Pieces&... message) {
  if (!condition) refuse(message...);
}

void require_positive(double value, std::string_view name);
void require_finite(double value, std::string_view name);
void require_finite(Span<const double> values, std::string_view name);
/// Refuses `inputs` that are finite, but so extreme that a result is NaN.
void require_computed(Span<const double> results, std::string_view inputs);
void require_between(double value, double low, double high, std::string_view name);
void require_within(std::int64_t value, std::int64_t low, std::int64_t high, std::string_view name);

/// Refuses a name that is not known, and suggests the nearest.
size_t index_of_name(std::string_view what, std::string_view name, Names known);

/// For a name that none of the `entries` has.
template <class Entries>
[[noreturn]] void refuse_name(std::string_view what, std::string_view name,
                              const Entries& entries) {
  Vector<std::string_view> known;
  for (const auto& entry : entries) known.push_back(entry.name);
  refuse(unknown_name(what, name, known));
}

/// For an error of the core that the caller has no better words for.
[[noreturn]] void fail(Error error);

template <class T>
T value_of(Result<T> result) {
  if (!result.ok()) fail(result.error());
  return *result;
}

template <class T>
T& deref(T* pointer, std::string_view name) {
  require(pointer != nullptr, name, " is null");
  return *pointer;
}

inline std::string_view text_of(const char* text, std::string_view name) {
  return &deref(text, name);
}

template <class T>
Span<T> array(T* data, std::int64_t length, std::string_view name) {
  require(length >= 0, "the length of ", name, " is negative: ", length);
  require(data != nullptr || length == 0, name, " is null");
  return {data, static_cast<size_t>(length)};
}

/// An array that must have the shape of `count` rows of `width`.
template <class T>
Rows<T> rows(T* data, std::int64_t length, size_t count, size_t width, std::string_view name) {
  const size_t size = array(data, length, name).size();
  require(size % width == 0 && size / width == count, "the length of ", name, " is ", size,
          "; expected ", count, " x ", width);
  return {data, count, width};
}

/// The body of a `_save`: reports `size`, and returns the room for it unless `buffer` is null.
std::optional<Span<std::byte>> room_for(size_t size, void* buffer, std::int64_t capacity,
                                        std::int64_t* length);

/// Finite complex numbers, from pairs of doubles.
Span<const Complex> complex_input(const double* data, std::int64_t length, std::string_view name);
Span<Complex> complex_output(double* data, std::int64_t length, std::string_view name);

template <class Range>
std::int64_t length_of(const Range& range) {
  return static_cast<std::int64_t>(range.size());
}

/// A struct that starts with its size. There is one layout of each so far.
template <class Options>
Options& sized(Options* options, std::string_view name) {
  require(deref(options, name).size == sizeof(Options), name,
          " was not filled in by its _init, or is from a later knell.h");
  return *options;
}

/// The body of an `_init`.
template <class Options>
knell_status initialise(Options* options, std::int64_t size, const Options& defaults,
                        knell_error* error) {
  return guard(error, [&] {
    require(size == sizeof(Options), "size is ", size, "; expected ", sizeof(Options));
    deref(options, "the struct") = defaults;
  });
}

/// The body of a function that makes a handle. `make` returns it in a std::unique_ptr.
template <class Handle, class Make>
knell_status create(Handle** handle, knell_error* error, Make make) {
  return guard(error, [&] {
    deref(handle, "the address for the new handle") = nullptr;
    *handle = make().release();
  });
}

/// Memory for an Arena, which zeroes what it hands out.
class Block {
 public:
  Block() = default;
  explicit Block(size_t size) : bytes_(static_cast<std::byte*>(allocate(size))), size_(size) {}

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] Arena arena() const { return Arena({bytes_.get(), size_}); }

 private:
  struct Release {
    void operator()(std::byte* bytes) const { release(bytes); }
  };

  std::unique_ptr<std::byte, Release> bytes_;
  size_t size_ = 0;
};

}  // namespace knell::capi
