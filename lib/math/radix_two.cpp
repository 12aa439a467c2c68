#include "lib/math/radix_two.hpp"

#include "lib/math/elementary.hpp"

namespace knell::math {

RadixTwoFourier::RadixTwoFourier(Span<Complex> twiddles) : twiddles_(twiddles) {
  for (size_t k = 0; k < twiddles.size(); ++k) {
    twiddles[k] = phasor(-static_cast<double>(k) / static_cast<double>(2 * twiddles.size()));
  }
}

void RadixTwoFourier::transform(const Complex* in, size_t stride, Span<Complex> out) const {
  const size_t half = out.size() / 2;
  if (half == 0) {
    out[0] = in[0];
    return;
  }
  transform(in, 2 * stride, out.first(half));
  transform(in + stride, 2 * stride, out.last(half));
  for (size_t k = 0; k < half; ++k) {
    const Complex odd = twiddles_[k * stride] * out[half + k];
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

void RadixTwoFourier::forward(Span<const Complex> in, Span<Complex> out) {
  transform(in.data(), 1, out);
}

void RadixTwoFourier::backward(Span<const Complex> in, Span<Complex> out) {
  forward(in, out);
  std::reverse(out.begin() + 1, out.end());
}

}  // namespace knell::math
