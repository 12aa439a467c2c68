#include "lib/math/toeplitz.hpp"

#include "lib/math/elementary.hpp"

namespace knell::math {
namespace {

/// Durbin's recursion for the filter a, with a[0] = 1, that leaves the least of a series with this
/// autocovariance. Returns the variance that it leaves.
Result<double> find_predictor(Span<const double> covariance, Span<double> a) {
  fill(a, 0.0);
  a[0] = 1;
  double variance = covariance[0];
  for (size_t order = 1; order < a.size() && variance > 0; ++order) {
    double unexplained = 0;
    for (size_t j = 0; j < order; ++j) unexplained += a[j] * covariance[order - j];
    const double reflection = -unexplained / variance;
    for (size_t j = 0; 2 * j <= order; ++j) {
      const double near = a[j];
      const double far = a[order - j];
      a[j] = near + reflection * far;
      a[order - j] = far + reflection * near;
    }
    variance *= 1 - square(reflection);
  }
  if (!(variance > 0)) return Error::kInvalidArgument;
  return variance;
}

}  // namespace

ToeplitzInverse::ToeplitzInverse(Arena& arena, size_t transform_size)
    : predictor_(arena.take<double>(transform_size / 2)),
      generators_(arena.take<Complex>(transform_size)),
      samples_(arena.take<Complex>(transform_size)),
      bins_(arena.take<Complex>(transform_size)) {}

Status ToeplitzInverse::invert(Span<const double> first_row, Fourier& fourier) {
  const size_t order = first_row.size();
  if (order == 0 || order > predictor_.size()) return Error::kSizeMismatch;
  const Span<double> a = predictor_.first(order);
  const Result<double> variance = find_predictor(first_row, a);
  KNELL_TRY(variance);
  error_variance_ = *variance;
  fill(samples_, Complex());
  for (size_t n = 0; n < order; ++n) samples_[n] = {a[n], n == 0 ? 0 : a[order - n]};
  fourier.forward(samples_, generators_);
  return Ok{};
}

// By Gohberg and Semencul's formula the inverse is (A A^T - B B^T) / variance, where A and B
// convolve with a and with b = (0, a[n - 1], ..., a[1]). That is the real part of G G^T, for
// G = A + i B.
void ToeplitzInverse::apply(Span<double> x, Fourier& fourier) const {
  const size_t size = samples_.size();
  fill(samples_, Complex());
  copy(x, samples_);
  fourier.forward(samples_, bins_);
  for (size_t k = 0; k < size; ++k) bins_[k] *= generators_[(size - k) % size];
  fourier.backward(bins_, samples_);
  fill(samples_.subspan(x.size()), Complex());
  fourier.forward(samples_, bins_);
  for (size_t k = 0; k < size; ++k) bins_[k] *= generators_[k];
  fourier.backward(bins_, samples_);
  const double divisor = error_variance_ * square(static_cast<double>(size));
  for (size_t n = 0; n < x.size(); ++n) x[n] = samples_[n].real() / divisor;
}

}  // namespace knell::math
