#pragma once

#include "lib/base/span.hpp"

namespace knell {

/// Discrete Fourier transforms of any length, for set-up work. Their plans allocate, so the shell
/// supplies them. One object serves one thread. `in` and `out` have one size and do not overlap.
class Fourier {
 public:
  /// out[k] = sum_n in[n] exp(-2 pi i k n / N).
  virtual void forward(Span<const Complex> in, Span<Complex> out) = 0;

  /// out[n] = sum_k in[k] exp(+2 pi i k n / N), with no division by N.
  virtual void backward(Span<const Complex> in, Span<Complex> out) = 0;

 protected:
  ~Fourier() = default;
};

}  // namespace knell
