#pragma once

#include <map>
#include <memory>

#include "lib/math/fourier.hpp"

namespace knell {

/// KissFFT with our own twiddle factors, in O(N log N) for every length. Keeps each length's plan.
class KissFourier final : public Fourier {
 public:
  KissFourier();
  ~KissFourier();

  void forward(Span<const Complex> in, Span<Complex> out) override;
  void backward(Span<const Complex> in, Span<Complex> out) override;

 private:
  class Plan;
  std::map<size_t, std::unique_ptr<Plan>> plans_;
};

}  // namespace knell
