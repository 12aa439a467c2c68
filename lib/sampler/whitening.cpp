#include "lib/sampler/whitening.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/math/elementary.hpp"
#include "lib/math/linear.hpp"
#include "lib/math/statistics.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::sampler {
namespace {

/// What is left of the variance of a normal coordinate that does not vary.
constexpr double kRoundingVariance = 1e-28;
constexpr double kVarianceOfNoSpread = 1e-12;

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

/// Factors the reordered covariance with its correlations shrunk by 1 - shrinkage.
Status factor_shrunk(Rows<const double> covariance, Span<const std::uint32_t> order,
                     double shrinkage, Rows<double> lower) {
  for (size_t i = 0; i < lower.count(); ++i) {
    for (size_t j = 0; j < lower.count(); ++j) {
      lower[i][j] = covariance[order[i]][order[j]] * (i == j ? 1 : 1 - shrinkage);
    }
  }
  return math::cholesky_in_place(lower);
}

double kurtosis(Rows<const double> points, size_t column, Span<const double> weights) {
  double mean = 0;
  for (size_t n = 0; n < points.count(); ++n) mean += weights[n] * points[n][column];
  double second = 0;
  double fourth = 0;
  for (size_t n = 0; n < points.count(); ++n) {
    const double squared = math::square(points[n][column] - mean);
    second += weights[n] * squared;
    fourth += weights[n] * squared * squared;
  }
  return second > kRoundingVariance ? fourth / math::square(second) : 0;
}

}  // namespace

Whitening::Whitening(Arena& arena, size_t max_dimension)
    : mean_(arena.take<double>(max_dimension)),
      order_(arena.take<std::uint32_t>(max_dimension)),
      lower_(arena.take_rows<double>(max_dimension, max_dimension)),
      covariance_(arena.take_rows<double>(max_dimension, max_dimension)) {}

void Whitening::initialise(size_t dimension) {
  mean_ = {mean_.data(), dimension};
  order_ = {order_.data(), dimension};
  lower_ = {lower_.data(), dimension, dimension};
  covariance_ = {covariance_.data(), dimension, dimension};
  fill(mean_, 0.0);
  std::iota(order_.begin(), order_.end(), 0);
  fill(lower_.flat(), 0.0);
  for (size_t d = 0; d < dimension; ++d) lower_[d][d] = 1;
}

void Whitening::choose_order(Rows<const double> points, Span<const double> weights) {
  std::array<double, kMaxDimension> tails{};
  for (size_t d = 0; d < order_.size(); ++d) tails[d] = kurtosis(points, d, weights);
  std::sort(order_.begin(), order_.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(tails[a], a) < std::pair(tails[b], b);
  });
}

void Whitening::fit(Rows<const double> points, Span<const double> weights) {
  math::weighted_moments(points, weights, mean_, covariance_);
  for (size_t d = 0; d < mean_.size(); ++d) {
    if (covariance_[d][d] > kRoundingVariance) continue;
    covariance_[d][d] = kVarianceOfNoSpread;
  }
  const double sample_size = math::effective_sample_size(weights);
  separate_blocks(covariance_, sample_size);
  // Too few points span a subspace, which proposals could then never leave.
  const bool too_few = sample_size < 2 * static_cast<double>(mean_.size());
  double shrinkage = too_few ? 0.1 : 1e-14;
  while (!factor_shrunk(covariance_, order_, shrinkage, lower_).ok() && shrinkage < 1) {
    shrinkage = std::min(1.0, 100 * shrinkage);
  }
}

void Whitening::assign(const Whitening& other) {
  copy(other.mean_, mean_);
  copy(other.order_, order_);
  copy(other.lower_.flat(), lower_.flat());
}

void Whitening::whiten(Span<double> point) const {
  std::array<double, kMaxDimension> given;
  copy(point, given);
  for (size_t d = 0; d < point.size(); ++d) point[d] = given[order_[d]] - mean_[order_[d]];
  math::solve_lower(lower_, point);
}

void Whitening::colour(Span<double> point) const {
  std::array<double, kMaxDimension> offset;
  math::multiply_lower(lower_, point);
  copy(point, offset);
  for (size_t d = 0; d < point.size(); ++d) point[order_[d]] = mean_[order_[d]] + offset[d];
}

double Whitening::log_jacobian() const { return -math::log_determinant_lower(lower_); }

bool Whitening::has_sound_state() const {
  for (size_t d = 0; d < order_.size(); ++d) {
    if (std::ranges::count(order_, d) != 1) return false;
  }
  return true;
}

void Whitening::visit_state(StateVisitor visit) {
  visit("whitening.mean", bytes_of(mean_));
  visit("whitening.order", bytes_of(order_));
  visit("whitening.factor", bytes_of(lower_.flat()));
}

}  // namespace knell::sampler
