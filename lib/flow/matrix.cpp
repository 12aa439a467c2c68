#include "lib/flow/matrix.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/flow/matrix.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

static_assert(flow::kWidthMultiple % kFloatLanes == 0);

struct Product {
  flow::Strided a;
  Rows<const float> b;
  Rows<float> c;
  flow::Store mode;
};

/// One block of C, whose sums stay in registers.
template <size_t kRows, size_t kVectors>
HWY_INLINE void multiply_block(const Product& product, size_t row, size_t column) {
  const auto [a, b, c, mode] = product;
  const auto c_at = [&, c = c](size_t i) {
    return &c[row + i / kVectors][column + i % kVectors * kFloatLanes];
  };
  std::array<Floats, kRows * kVectors> sums;
#pragma GCC unroll 32
  for (size_t i = 0; i < sums.size(); ++i) {
    sums[i] = mode == flow::Store::kAdd ? load(c_at(i)) : splat(0.0F);
  }
  for (size_t k = 0; k < b.count(); ++k) {
    const float* factors = a.data + row * a.row_stride + k * a.column_stride;
#pragma GCC unroll 32
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] = hn::MulAdd(splat(factors[i / kVectors * a.row_stride]),
                           load(&b[k][column + i % kVectors * kFloatLanes]), sums[i]);
    }
  }
#pragma GCC unroll 32
  for (size_t i = 0; i < sums.size(); ++i) store(sums[i], c_at(i));
}

/// One panel of columns from `row` down, in blocks that halve in height to fit.
template <size_t kRows, size_t kVectors>
void multiply_panel(const Product& product, size_t row, size_t column) {
  for (; row + kRows <= product.c.count(); row += kRows) {
    multiply_block<kRows, kVectors>(product, row, column);
  }
  if constexpr (kRows > 1) multiply_panel<kRows / 2, kVectors>(product, row, column);
}

void matrix_product(flow::Strided a, Rows<const float> b, Rows<float> c, flow::Store mode) {
  const Product product = {a, b, c, mode};
  // A block fills 24 of 32 registers with 512-bit vectors, and otherwise 12 of 16.
  constexpr size_t kWide = kFloatLanes == 16 ? 4 : 2;
  size_t column = 0;
  for (; column + kWide * kFloatLanes <= product.c.width(); column += kWide * kFloatLanes) {
    multiply_panel<6, kWide>(product, 0, column);
  }
  for (; column < product.c.width(); column += kFloatLanes) {
    multiply_panel<8, 1>(product, 0, column);
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(matrix_product);

void flow::multiply(Strided a, Rows<const float> b, Rows<float> c, Store mode) {
  HWY_DYNAMIC_DISPATCH(matrix_product)(a, b, c, mode);
}

}  // namespace knell
#endif
