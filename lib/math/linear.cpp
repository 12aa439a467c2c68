#include "lib/math/linear.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <array>
#include <numeric>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::math {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<Matrix> as_matrix(Rows<double> rows) {
  return {rows.data(), static_cast<Eigen::Index>(rows.count()),
          static_cast<Eigen::Index>(rows.width())};
}

double dot(const double* a, const double* b, size_t count) {
  return std::inner_product(a, a + count, b, 0.0);
}

}  // namespace

void weighted_moments(Rows<const double> points, Span<const double> weights, Span<double> mean,
                      Rows<double> covariance) {
  const size_t order = points.width();
  const double total = sum(weights);
  fill(mean, 0.0);
  for (size_t n = 0; n < points.count(); ++n) {
    if (weights[n] == 0) continue;
    const double share = weights[n] / total;
    for (size_t i = 0; i < order; ++i) mean[i] += share * points[n][i];
  }
  fill(covariance.flat(), 0.0);
  std::array<double, kMaxMatrixOrder> offset{};
  for (size_t n = 0; n < points.count(); ++n) {
    if (weights[n] == 0) continue;
    const double share = weights[n] / total;
    for (size_t i = 0; i < order; ++i) offset[i] = points[n][i] - mean[i];
    for (size_t i = 0; i < order; ++i) {
      for (size_t j = 0; j <= i; ++j) covariance[i][j] += share * offset[i] * offset[j];
    }
  }
  for (size_t i = 0; i < order; ++i) {
    for (size_t j = 0; j < i; ++j) covariance[j][i] = covariance[i][j];
  }
}

Status cholesky_in_place(Rows<double> matrix) {
  if (matrix.count() != matrix.width()) return Error::kSizeMismatch;
  if (matrix.count() > kMaxMatrixOrder) return Error::kOutOfRange;
  Eigen::Map<Matrix> map = as_matrix(matrix);
  const Eigen::LLT<Eigen::Ref<Matrix>> factor(map);
  map.triangularView<Eigen::StrictlyUpper>().setZero();
  if (factor.info() != Eigen::Success || !map.allFinite()) return Error::kNotPositiveDefinite;
  return Ok{};
}

void solve_lower(Rows<const double> lower, Span<double> x) {
  for (size_t i = 0; i < x.size(); ++i) {
    x[i] = (x[i] - dot(lower[i].data(), x.data(), i)) / lower[i][i];
  }
}

void multiply_lower(Rows<const double> lower, Span<double> x) {
  for (size_t i = x.size(); i-- > 0;) x[i] = dot(lower[i].data(), x.data(), i + 1);
}

double log_determinant_lower(Rows<const double> lower) {
  double total = 0;
  for (size_t i = 0; i < lower.count(); ++i) total += log(lower[i][i]);
  return total;
}

}  // namespace knell::math
