#include "lib/flow/matrix.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/math/random.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::flow {
namespace {

std::vector<float> noise(size_t count, std::uint64_t seed) {
  Random random({seed, 0}, Purpose::kTest);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.uniform() - 0.5);
  return values;
}

void expect_chain_of_fmas(size_t height, size_t depth, size_t width, bool transpose, Store mode) {
  const std::vector<float> a = noise(height * depth, 1);
  const std::vector<float> b = noise(depth * width, 2);
  const std::vector<float> start = noise(height * width, 3);
  std::vector<float> expected = mode == Store::kAdd ? start : std::vector<float>(start.size());
  for (size_t i = 0; i < height; ++i) {
    for (size_t k = 0; k < depth; ++k) {
      const float factor = transpose ? a[k * height + i] : a[i * depth + k];
      for (size_t j = 0; j < width; ++j) {
        expected[i * width + j] = std::fma(factor, b[k * width + j], expected[i * width + j]);
      }
    }
  }
  const Strided view = transpose ? Strided::transposed({a.data(), depth, height})
                                 : Strided::as_is({a.data(), height, depth});
  testing::for_each_simd_target([&](bool has_fma) {
    std::vector<float> c = start;
    multiply(view, {b.data(), depth, width}, {c.data(), height, width}, mode);
    for (size_t i = 0; i < c.size(); ++i) ASSERT_NEAR(c[i], expected[i], has_fma ? 0 : 1e-5);
  });
}

TEST(Matrix, EveryShapeIsAChainOfFusedMultiplyAddsOnEveryTarget) {
  for (const size_t height : {0, 1, 5, 15, 25}) {
    for (const size_t depth : {0, 1, 130}) {
      for (const size_t width : {16, 64, 176}) {
        expect_chain_of_fmas(height, depth, width, false, Store::kAssign);
        expect_chain_of_fmas(height, depth, width, true, Store::kAdd);
      }
    }
  }
}

}  // namespace
}  // namespace knell::flow
