#include "capi/kiss_fourier.hpp"

#include <bit>
#include <complex>
#include <numbers>
#include <utility>
#include <vector>

#include "lib/math/elementary.hpp"

// KissFFT writes pi as std::acos(-1), which Clang leaves as a call to libm.
#define acos(minus_one) numbers::pi
#include <kissfft/kissfft.hh>
#undef acos

namespace knell {
namespace {

/// A double in all but name. KissFFT takes its twiddle factors from the complex exponential, which
/// for this type finds the three functions below in place of libm's.
struct Real {
  Real(double number = 0) : value(number) {}
  operator double() const { return value; }
  void operator+=(Real other) { value += other.value; }
  void operator-=(Real other) { value -= other.value; }
  void operator*=(Real other) { value *= other.value; }

  friend Real exp(Real x) { return math::exp(x.value); }
  friend Real cos(Real x) { return math::cos(x.value); }
  friend Real sin(Real x) { return math::sin(x.value); }

  double value;
};

using Point = std::complex<Real>;

/// KissFFT takes N p steps for a prime factor p. Above this, Bluestein's algorithm is faster.
constexpr size_t kLargestDirectFactor = 61;

/// The length itself, or else a power of two that holds Bluestein's convolution.
size_t kiss_length(size_t length) {
  size_t rest = length;
  for (size_t factor = 2; factor <= kLargestDirectFactor; ++factor) {
    while (rest % factor == 0) rest /= factor;
  }
  return rest == 1 ? length : std::bit_ceil(2 * length - 1);
}

Point point_of(Complex z) { return {z.real(), z.imag()}; }
Complex complex_of(Point z) { return {z.real(), z.imag()}; }

}  // namespace

class KissFourier::Plan {
 public:
  explicit Plan(size_t length)
      : in_(kiss_length(length)), out_(in_.size()), kiss_(in_.size(), /*inverse=*/false) {
    if (in_.size() != length) prepare_convolution(length);
  }

  void forward(Span<const Complex> in, Span<Complex> out) {
    if (!chirp_.empty()) return convolve(in, out);
    std::transform(in.begin(), in.end(), in_.begin(), point_of);
    kiss_.transform(in_.data(), out_.data());
    std::transform(out_.begin(), out_.end(), out.begin(), complex_of);
  }

 private:
  // Bluestein: 2 k n = k^2 + n^2 - (k - n)^2, so with the chirp c[n] = exp(-i pi n^2 / N) the
  // transform is c[k] times the convolution of c x with conj(c).
  void prepare_convolution(size_t length) {
    const size_t padded = in_.size();
    for (size_t n = 0; n < length; ++n) {
      const auto half_turns = static_cast<double>(n * n % (2 * length));
      chirp_.push_back(point_of(math::phasor(-half_turns / static_cast<double>(2 * length))));
      in_[n] = in_[(padded - n) % padded] = std::conj(chirp_[n]);
    }
    kernel_.resize(padded);
    kiss_.transform(in_.data(), kernel_.data());
    for (Point& bin : kernel_) bin *= Real(1 / static_cast<double>(padded));
  }

  void convolve(Span<const Complex> in, Span<Complex> out) {
    const size_t padded = in_.size();
    fill(in_, Point());
    for (size_t n = 0; n < in.size(); ++n) in_[n] = point_of(in[n]) * chirp_[n];
    kiss_.transform(in_.data(), out_.data());
    for (size_t k = 0; k < padded; ++k) out_[k] *= kernel_[k];
    kiss_.transform(out_.data(), in_.data());
    for (size_t k = 0; k < out.size(); ++k) {
      out[k] = complex_of(in_[(padded - k) % padded] * chirp_[k]);
    }
  }

  std::vector<Point> in_;
  std::vector<Point> out_;
  kissfft<Real> kiss_;
  std::vector<Point> chirp_;
  std::vector<Point> kernel_;  ///< The transform of conj(chirp), over its length.
};

KissFourier::KissFourier() = default;
KissFourier::~KissFourier() = default;

void KissFourier::forward(Span<const Complex> in, Span<Complex> out) {
  if (in.empty()) return;
  std::unique_ptr<Plan>& plan = plans_[in.size()];
  if (!plan) plan = std::make_unique<Plan>(in.size());
  plan->forward(in, out);
}

// The backward transform at n is the forward one at -n, so one plan serves both.
void KissFourier::backward(Span<const Complex> in, Span<Complex> out) {
  if (in.empty()) return;
  forward(in, out);
  std::reverse(out.begin() + 1, out.end());
}

}  // namespace knell
