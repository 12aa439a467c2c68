#include "lib/mbhb/ridge.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <numeric>

namespace knell::mbhb {

Ridge::Ridge(Rows<const double> coordinates) {
  if (coordinates.count() < 2 * kTermCount) return;
  for (size_t k = 0; k < kLoose.size(); ++k) {
    Range range = {coordinates[0][kLoose[k]], coordinates[0][kLoose[k]]};
    for (size_t i = 1; i < coordinates.count(); ++i) {
      range = {std::min(range.minimum, coordinates[i][kLoose[k]]),
               std::max(range.maximum, coordinates[i][kLoose[k]])};
    }
    middle_[k] = (range.minimum + range.maximum) / 2;
    inverse_half_width_[k] = 1 / (1.2 * (range.maximum - middle_[k]) + 1e-12);
  }

  // Least squares. The penalty keeps the sheet tame where the points lie along a curve.
  using Vector = Eigen::Matrix<double, kTermCount, 1>;
  using Matrix = Eigen::Matrix<double, kTermCount, kTermCount>;
  Matrix normal = 1e-7 * Matrix::Identity();
  for (size_t i = 0; i < coordinates.count(); ++i) {
    const Vector terms(terms_at(coordinates[i]).data());
    normal += terms.lazyProduct(terms.transpose());
  }
  const Eigen::LLT<Matrix> factor(normal);
  for (size_t k = 0; k < kTight.size(); ++k) {
    const double base = coordinates[0][kTight[k]];
    Vector right = Vector::Zero();
    for (size_t i = 0; i < coordinates.count(); ++i) {
      right += (coordinates[i][kTight[k]] - base) * Vector(terms_at(coordinates[i]).data());
    }
    Eigen::Map<Vector>(coefficients_[k].data()) = factor.solve(right);
  }
}

Ridge::Terms Ridge::terms_at(Span<const double> coordinates) const {
  const auto scaled = [&](size_t k) {
    return std::clamp((coordinates[kLoose[k]] - middle_[k]) * inverse_half_width_[k], -1.0, 1.0);
  };
  const double x = scaled(0);
  const double y = scaled(1);
  Terms terms{};
  size_t next = 0;
  double x_power = 1;
  for (size_t i = 0; i <= kDegree; ++i, x_power *= x) {
    double term = x_power;
    for (size_t j = 0; i + j <= kDegree; ++j, term *= y) terms[next++] = term;
  }
  return terms;
}

void Ridge::shift(double sign, Span<double> coordinates) const {
  const Terms terms = terms_at(coordinates);
  for (size_t k = 0; k < kTight.size(); ++k) {
    coordinates[kTight[k]] +=
        sign * std::inner_product(terms.begin(), terms.end(), coefficients_[k].begin(), 0.0);
  }
}

}  // namespace knell::mbhb
