#pragma once

#include <array>

#include "lib/math/elementary.hpp"
#include "lib/math/linear.hpp"

namespace knell::math {

/// A linear least-squares problem in kCount unknowns, gathered one equation at a time.
template <size_t kCount>
class LeastSquares {
 public:
  using Vector = std::array<double, kCount>;

  /// The equation basis . x = value, with an inverse variance.
  void add(const Vector& basis, double value, double weight) {
    for (size_t i = 0; i < kCount; ++i) {
      const double weighted = weight * basis[i];
      right_[i] += weighted * value;
      for (size_t j = 0; j <= i; ++j) matrix_[i * kCount + j] += weighted * basis[j];
    }
  }

  void add_prior(size_t unknown, double mean, double sigma) {
    matrix_[unknown * kCount + unknown] += 1 / square(sigma);
    right_[unknown] += mean / square(sigma);
  }

  /// Ends the gathering. The inverse covariance of x is then L L^T.
  Status factorise() {
    KNELL_TRY(cholesky_in_place({matrix_.data(), kCount, kCount}));
    solve_lower({matrix_.data(), kCount, kCount}, absl::MakeSpan(right_));
    return Ok{};
  }

  [[nodiscard]] double lower(size_t i, size_t j) const { return matrix_[i * kCount + j]; }

  /// The best value of an unknown, given those after it in `x` and with those before it free.
  [[nodiscard]] double solve_one(size_t unknown, const Vector& x) const {
    double sum = right_[unknown];
    for (size_t i = unknown + 1; i < kCount; ++i) sum -= lower(i, unknown) * x[i];
    return sum / lower(unknown, unknown);
  }

  [[nodiscard]] Vector solve() const {
    Vector x{};
    for (size_t i = kCount; i-- > 0;) x[i] = solve_one(i, x);
    return x;
  }

 private:
  std::array<double, kCount * kCount> matrix_{};
  Vector right_{};
};

}  // namespace knell::math
