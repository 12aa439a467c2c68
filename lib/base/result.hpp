#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace knell {

/// Why a core function failed. The shell turns these into messages that name the input.
enum class Error : std::uint8_t {
  kInvalidArgument = 1,  ///< A value that is impossible, such as a negative duration.
  kSizeMismatch,         ///< Spans whose lengths do not agree.
  kOutOfRange,           ///< A possible value that a table or a stated limit does not cover.
  kWorkspaceTooSmall,
  kNotPositiveDefinite,
  kInvalidLikelihood,   ///< A log-likelihood that is NaN or +inf.
  kNoFiniteLikelihood,  ///< The likelihood vanishes almost everywhere in the prior.
  kWrongState,          ///< A call out of order, such as asking for an unfinished posterior.
};

/// A value or an error.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(error) {}

  [[nodiscard]] bool ok() const { return value_.has_value(); }
  /// Meaningful only if !ok().
  [[nodiscard]] Error error() const { return error_; }

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Error error_{};
};

/// Success or an error, from a function that writes to output spans.
struct Ok {};
using Status = Result<Ok>;

}  // namespace knell

/// Returns the error of a failed Result to the caller, like Rust's `?`.
#define KNELL_TRY(expression)                                        \
  do {                                                               \
    if (const auto& knell_tried = (expression); !knell_tried.ok()) { \
      return knell_tried.error();                                    \
    }                                                                \
  } while (false)
