#include "lib/sampler/whitening.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "lib/math/elementary.hpp"
#include "lib/math/linear.hpp"
#include "lib/math/statistics.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::sampler {
namespace {

/// Zeroes the covariance between blocks of coordinates that no significant correlation joins.
void separate_blocks(Rows<double> covariance, double sample_size) {
  constexpr double kSignificance = 5;  // In standard errors.
  const size_t order = covariance.count();
  std::array<size_t, kMaxDimension> block{};
  std::iota(block.begin(), block.end(), 0);
  for (size_t i = 0; i < order; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double r_squared =
          math::square(covariance[i][j]) / (covariance[i][i] * covariance[j][j]);
      if (r_squared * sample_size < math::square(kSignificance) * (1 - r_squared)) continue;
      std::replace(block.begin(), block.begin() + order, size_t{block[i]}, size_t{block[j]});
    }
  }
  for (size_t i = 0; i < order; ++i) {
    for (size_t j = 0; j < order; ++j) {
      if (block[i] != block[j]) covariance[i][j] = 0;
    }
  }
}

/// Factors the covariance with its correlations shrunk by 1 - shrinkage.
Status factor_shrunk(Rows<const double> covariance, double shrinkage, Rows<double> lower) {
  for (size_t i = 0; i < lower.count(); ++i) {
    for (size_t j = 0; j < lower.count(); ++j) {
      lower[i][j] = covariance[i][j] * (i == j ? 1 : 1 - shrinkage);
    }
  }
  return math::cholesky_in_place(lower);
}

}  // namespace

Whitening::Whitening(Arena& arena, size_t max_dimension)
    : mean_(arena.take<double>(max_dimension)),
      lower_(arena.take_rows<double>(max_dimension, max_dimension)),
      covariance_(arena.take_rows<double>(max_dimension, max_dimension)) {}

void Whitening::initialise(size_t dimension) {
  mean_ = {mean_.data(), dimension};
  lower_ = {lower_.data(), dimension, dimension};
  covariance_ = {covariance_.data(), dimension, dimension};
  fill(mean_, 0.0);
  fill(lower_.flat(), 0.0);
  for (size_t d = 0; d < dimension; ++d) lower_[d][d] = 1;
}

void Whitening::fit(Rows<const double> points, Span<const double> weights) {
  constexpr double kRoundingVariance = 1e-28;
  math::weighted_moments(points, weights, mean_, covariance_);
  for (size_t d = 0; d < mean_.size(); ++d) {
    if (covariance_[d][d] > kRoundingVariance) continue;
    covariance_[d][d] =
        std::inner_product(lower_[d].begin(), lower_[d].end(), lower_[d].begin(), 0.0);
  }
  const double sample_size = math::effective_sample_size(weights);
  separate_blocks(covariance_, sample_size);
  // Too few points span a subspace, which proposals could then never leave.
  const bool too_few = sample_size < 2 * static_cast<double>(mean_.size());
  double shrinkage = too_few ? 0.1 : 1e-14;
  while (!factor_shrunk(covariance_, shrinkage, lower_).ok() && shrinkage < 1) {
    shrinkage = std::min(1.0, 100 * shrinkage);
  }
}

void Whitening::assign(const Whitening& other) {
  copy(other.mean_, mean_);
  copy(other.lower_.flat(), lower_.flat());
}

void Whitening::whiten(Span<double> point) const {
  for (size_t d = 0; d < point.size(); ++d) point[d] -= mean_[d];
  math::solve_lower(lower_, point);
}

void Whitening::colour(Span<double> point) const {
  math::multiply_lower(lower_, point);
  for (size_t d = 0; d < point.size(); ++d) point[d] += mean_[d];
}

double Whitening::log_jacobian() const { return -math::log_determinant_lower(lower_); }

void Whitening::visit_state(StateVisitor visit) {
  visit("whitening_mean", bytes_of(mean_));
  visit("whitening_factor", bytes_of(lower_.flat()));
}

}  // namespace knell::sampler
