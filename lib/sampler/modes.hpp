#pragma once

#include <array>

#include "lib/math/elementary.hpp"

namespace knell::sampler {

/// A local maximum of a posterior, as a Gaussian in some coordinates of a model's own.
struct Mode {
  static constexpr size_t kMaxDimension = 17;

  explicit Mode(size_t dimension = 0) : dimension_(dimension) {}

  [[nodiscard]] Span<double> mean() { return {mean_.data(), dimension_}; }
  [[nodiscard]] Span<const double> mean() const { return {mean_.data(), dimension_}; }
  /// The covariance's lower Cholesky factor.
  [[nodiscard]] Rows<double> factor() { return {factor_.data(), dimension_, dimension_}; }
  [[nodiscard]] Rows<const double> factor() const {
    return {factor_.data(), dimension_, dimension_};
  }

  [[nodiscard]] double covariance(size_t i, size_t j) const {
    double sum = 0;
    for (size_t k = 0; k <= std::min(i, j); ++k) sum += factor()[i][k] * factor()[j][k];
    return sum;
  }

  double log_mass = -math::kInfinity;  ///< Laplace's estimate, up to a constant.

 private:
  size_t dimension_;
  std::array<double, kMaxDimension> mean_{};
  std::array<double, kMaxDimension * kMaxDimension> factor_{};
};

/// Moves distinct modes to the front, the heaviest first, and returns at most `most` of them that
/// are within `log_mass_range` of it.
Span<Mode> select_distinct(Span<Mode> modes, size_t most, double log_mass_range);

}  // namespace knell::sampler
