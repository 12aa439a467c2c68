#pragma once

#include "lib/math/fourier.hpp"

namespace knell::math {

/// Transforms of one length, a power of two, for set-up work that must not use the heap.
class RadixTwoFourier final : public Fourier {
 public:
  /// `twiddles` is half as long as a transform. It is written here, and must outlive this.
  explicit RadixTwoFourier(Span<Complex> twiddles);

  void forward(Span<const Complex> in, Span<Complex> out) override;
  void backward(Span<const Complex> in, Span<Complex> out) override;

 private:
  /// Of every `stride`-th element of `in`.
  void transform(const Complex* in, size_t stride, Span<Complex> out) const;

  Span<const Complex> twiddles_;
};

}  // namespace knell::math
