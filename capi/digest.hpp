#pragma once

// How a checkpoint knows its own problem.

#include <cstdint>

#include "lib/math/prior.hpp"

namespace knell::capi {

/// XXH3. To hash several arrays, pass each result on as the next seed.
std::uint64_t hash_bytes(const void* bytes, size_t size, std::uint64_t seed = 0);

/// `T` must have no padding.
template <class T>
std::uint64_t hash(Span<const T> values, std::uint64_t seed = 0) {
  return hash_bytes(values.data(), values.size() * sizeof(T), seed);
}

/// A sum of many numbers with random weights. Unlike a hash, it hardly moves when another release
/// or machine rounds them differently. Any change that matters to a fit moves it far.
class Sketch {
 public:
  /// A number whose natural unit is 1, such as an angle.
  void add_absolute(double value);
  /// A number in any unit, of which the leading digits count.
  void add_relative(double value);
  /// What must not change at all.
  void add_exact(std::uint64_t hash);
  void add_prior(const Prior& prior);
  /// Data in units of their noise, and that noise. An infinite PSD masks its bin.
  void add_spectrum(Span<const Complex> data_per_hz, Span<const double> psd_per_hz,
                    double duration_s);

  [[nodiscard]] double sum() const { return sum_; }
  /// Never, if nothing was added.
  [[nodiscard]] bool is_near(double other_sum) const;

 private:
  double sum_ = 0;
  std::uint64_t count_ = 0;
};

/// Two problems are the same if their hashes are equal, or else if their sketches are near.
struct Digest {
  std::uint64_t hash = 0;
  Sketch sketch = {};
};

}  // namespace knell::capi
