#pragma once

// The one matrix product of the networks, in float.

#include <cstdint>

#include "lib/base/span.hpp"

namespace knell::flow {

/// The widths of batches and the lengths of parameter arrays are multiples of this, which is the
/// widest SIMD vector, so that no kernel has a remainder.
inline constexpr size_t kWidthMultiple = 16;

/// A matrix read through strides, so that a transpose is free. Its shape is implied by its use.
struct Strided {
  const float* data;
  size_t row_stride;
  size_t column_stride;

  static Strided as_is(Rows<const float> rows) { return {rows.data(), rows.width(), 1}; }
  static Strided transposed(Rows<const float> rows) { return {rows.data(), 1, rows.width()}; }
};

enum class Store : std::uint8_t { kAssign, kAdd };

/// C = A B or C += A B. B and C have one width, a multiple of kWidthMultiple.
///
/// Vector lanes run along the columns, and every element is one chain of fused multiply-adds in
/// the order of B's rows. So its bits depend on neither the SIMD width nor the blocking.
void multiply(Strided a, Rows<const float> b, Rows<float> c, Store mode);

}  // namespace knell::flow
