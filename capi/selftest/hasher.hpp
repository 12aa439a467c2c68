#pragma once

#include "capi/calls.hpp"
#include "capi/digest.hpp"

namespace knell::selftest {

/// A hash of every byte that it is shown, in order.
class Hasher {
 public:
  /// A number, or a struct with no padding.
  template <class Plain>
  void add_value(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    value_ = capi::hash_bytes(&value, sizeof(value), value_);
  }

  void add(Span<const double> values) { value_ = capi::hash(values, value_); }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace knell::selftest
