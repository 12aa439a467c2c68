#include "capi/kiss_fourier.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "lib/math/elementary.hpp"
#include "lib/math/random.hpp"

namespace knell {
namespace {

std::vector<Complex> noise(size_t length) {
  Random random({length}, Purpose::kTest);
  std::vector<Complex> values(length);
  for (Complex& z : values) z = {random.normal(), random.normal()};
  return values;
}

Complex direct_sum(const std::vector<Complex>& in, size_t k, double sign) {
  Complex total;
  for (size_t n = 0; n < in.size(); ++n) {
    const double turns = static_cast<double>(k * n % in.size()) / static_cast<double>(in.size());
    total += in[n] * std::polar(1.0, sign * math::kTwoPi * turns);
  }
  return total;
}

TEST(KissFourier, MatchesTheDefinitionAtEveryShortLength) {
  KissFourier fourier;
  for (size_t length = 0; length <= 140; ++length) {
    const std::vector<Complex> in = noise(length);
    std::vector<Complex> forward(length), backward(length);
    fourier.forward(in, absl::MakeSpan(forward));
    fourier.backward(in, absl::MakeSpan(backward));
    for (size_t k = 0; k < length; ++k) {
      ASSERT_LT(std::abs(forward[k] - direct_sum(in, k, -1)), 1e-12) << length;
      ASSERT_LT(std::abs(backward[k] - direct_sum(in, k, +1)), 1e-12) << length;
    }
  }
}

TEST(KissFourier, TakesALargePrimeFactor) {
  const std::vector<Complex> in = noise(size_t{2} * 65521);
  std::vector<Complex> out(in.size());
  KissFourier().forward(in, absl::MakeSpan(out));
  for (const size_t k : {0, 1, 65521, 131041}) {
    EXPECT_LT(std::abs(out[k] - direct_sum(in, k, -1)), 1e-9);
  }
}

}  // namespace
}  // namespace knell
