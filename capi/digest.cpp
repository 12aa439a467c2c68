#include "capi/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cmath>

namespace knell::capi {
namespace {

/// Of each term. Rounding moves one by 1e-16 to 1e-11, the latter in strain with loud lines.
constexpr double kTolerance = 1e-10;
/// Stands for an infinite term. No double has so large a logarithm.
constexpr double kFar = 1000;

/// From 1 to 2.
double magnitude_of(std::uint64_t bits) { return 1 + static_cast<double>(bits >> 11) * 0x1p-53; }

}  // namespace

std::uint64_t hash_bytes(const void* bytes, size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

void Sketch::add_absolute(double value) {
  const std::uint64_t bits = hash_bytes(&count_, sizeof(count_));
  const double weight = (bits & 1) != 0 ? magnitude_of(bits) : -magnitude_of(bits);
  sum_ += weight * (std::isinf(value) ? std::copysign(kFar, value) : value);
  ++count_;
}

void Sketch::add_relative(double value) {
  add_absolute(value < 0 ? 1 : 0);
  add_absolute(value == 0 ? -kFar : std::isinf(value) ? kFar : math::log(std::abs(value)));
}

void Sketch::add_exact(std::uint64_t hash) { add_absolute(kFar * magnitude_of(hash)); }

void Sketch::add_prior(const Prior& prior) {
  add_absolute(static_cast<int>(prior.kind));
  for (const double value : {prior.minimum, prior.maximum, prior.mean, prior.sigma}) {
    add_relative(value);
  }
}

void Sketch::add_spectrum(Span<const Complex> data_per_hz, Span<const double> psd_per_hz,
                          double duration_s) {
  for (size_t i = 0; i < data_per_hz.size(); ++i) {
    const double sigma = std::sqrt(psd_per_hz[i] * duration_s) / 2;
    add_absolute(data_per_hz[i].real() / sigma);
    add_absolute(data_per_hz[i].imag() / sigma);
    add_relative(sigma);
  }
}

bool Sketch::is_near(double other_sum) const {
  return std::abs(sum_ - other_sum) < kTolerance * std::sqrt(static_cast<double>(count_));
}

}  // namespace knell::capi
