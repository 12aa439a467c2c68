#include "lib/sampler/gaussian_mixture.hpp"

#include <array>
#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/math/linear.hpp"
#include "lib/math/statistics.hpp"

namespace knell::sampler {
namespace {

constexpr int kIterations = 3;

/// The share of the weight that is spread evenly, so that rare modes are proposed more often than
/// they occur, and chains do not stick in them.
constexpr double kEvenShare = 0.15;

/// The least weight of a planted component.
constexpr double kPlantedWeight = 0.01;

/// An outlier is the least likely of this many random points.
constexpr int kOutlierTrials = 40;

using Vector = std::array<double, GaussianMixture::kMaxDimension>;

void invert_lower(Rows<const double> lower, Rows<double> inverse) {
  for (size_t j = 0; j < lower.count(); ++j) {
    Vector column{};
    column[j] = 1;
    math::solve_lower(lower, {column.data(), lower.count()});
    for (size_t i = 0; i < lower.count(); ++i) inverse[i][j] = column[i];
  }
}

/// A covariance from few points is too narrow in some direction, which is what a proposal must not
/// be. So widen it, and weaken its correlations.
void regularise(Rows<double> covariance, double point_count) {
  const double scarcity = static_cast<double>(covariance.count()) / point_count;
  for (double& element : covariance.flat()) element *= 1 + scarcity;
  for (size_t i = 0; i < covariance.count(); ++i) covariance[i][i] *= 1 + 0.2 * scarcity;
}

}  // namespace

GaussianMixture::GaussianMixture(Arena& arena, size_t dimension, size_t components, size_t planted,
                                 size_t max_points)
    : dimension_(dimension),
      first_planted_(components),
      parameters_(
          arena.take_rows<double>(components + planted, 2 + dimension + 2 * dimension * dimension)),
      assignments_(arena.take<std::uint32_t>(max_points)),
      log_densities_(arena.take<double>(max_points)),
      point_scratch_(arena.take<double>(max_points)) {}

GaussianMixture::Component GaussianMixture::component(size_t index) const {
  double* row = parameters_[index].data();
  double* factor = row + 2 + dimension_;
  return {row[0],
          row[1],
          {row + 2, dimension_},
          {factor, dimension_, dimension_},
          {factor + dimension_ * dimension_, dimension_, dimension_}};
}

void GaussianMixture::initialise(double prior_weight) {
  for (size_t k = 0; k < 2; ++k) {
    const Component standard = component(k);
    standard.weight = k == 0 ? prior_weight : 1;
    for (size_t i = 0; i < dimension_; ++i) {
      standard.factor[i][i] = 1;
      standard.inverse_factor[i][i] = 1;
    }
  }
  normalise();
}

void GaussianMixture::normalise() {
  double total = 0;
  double live = 0;
  for (size_t k = 1; k < component_count(); ++k) {
    total += component(k).weight;
    live += component(k).weight > 0 ? 1 : 0;
  }
  if (live == 0) {
    fill(parameters_[1], 0.0);
    return initialise(component(0).weight);
  }
  for (size_t k = 0; k < component_count(); ++k) {
    const Component part = component(k);
    if (part.weight == 0) continue;
    if (k > 0) {
      const double share = (1 - kEvenShare) * part.weight / total + kEvenShare / live;
      part.weight = (1 - component(0).weight) * share;
    }
    part.log_height = math::log(part.weight) - math::log_determinant_lower(part.factor) -
                      static_cast<double>(dimension_) * math::kLogSqrtTwoPi;
  }
}

void GaussianMixture::fit(Rows<const double> points, Span<const double> weights, Random& random) {
  // Freeing one component at random lets the fit follow modes that appear.
  component(2 + random.below(first_planted_ - 2)).weight = 0;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    assign(points, random);
    if (iteration + 1 < kIterations) reuse_spare_components(points, weights, random);
    for (size_t k = 1; k < component_count(); ++k) estimate(k, points, weights);
    normalise();
  }
}

void GaussianMixture::plant(size_t slot, Span<const double> mean, Rows<const double> factor) {
  const Component part = component(first_planted_ + slot);
  copy(mean, part.mean);
  copy(factor.flat(), part.factor.flat());
  invert_lower(part.factor, part.inverse_factor);
  part.weight = kPlantedWeight;
  normalise();
}

void GaussianMixture::assign(Rows<const double> points, Random& random) {
  const Span<double> uniforms = point_scratch_.first(points.count());
  for (double& uniform : uniforms) uniform = random.uniform();
  evaluate(points, log_densities_, uniforms, assignments_);
}

// Half of the spare components bisect another, to follow its shape. The rest go to outliers.
void GaussianMixture::reuse_spare_components(Rows<const double> points, Span<const double> weights,
                                             Random& random) {
  for (std::uint32_t k = 1; k < first_planted_; ++k) {
    if (component(k).weight > 0) continue;
    const bool bisect = random.uniform() < 0.5;
    size_t seed = random.below(points.count());
    for (int trial = 1; !bisect && trial < kOutlierTrials; ++trial) {
      const size_t other = random.below(points.count());
      if (weights[other] > 0 && log_densities_[other] < log_densities_[seed]) seed = other;
    }
    split_into(k, seed, bisect, points);
  }
}

// Hands over the part of the seed's component that lies towards the seed: all on its side of the
// mean, or all that is nearer to it than to the mean, in the component's own metric.
void GaussianMixture::split_into(std::uint32_t spare, size_t seed, bool bisect,
                                 Rows<const double> points) {
  const std::uint32_t parent_index = assignments_[seed];
  const Component parent = component(parent_index);
  if (parent.weight == 0) return;
  Vector whitened{};
  Vector normal{};
  for (size_t i = 0; i < dimension_; ++i) whitened[i] = points[seed][i] - parent.mean[i];
  math::multiply_lower(parent.inverse_factor, {whitened.data(), dimension_});
  for (size_t i = 0; i < dimension_; ++i) {
    for (size_t j = 0; j <= i; ++j) normal[j] += parent.inverse_factor[i][j] * whitened[i];
  }
  const auto height = [&](size_t n) {
    double sum = 0;
    for (size_t i = 0; i < dimension_; ++i) sum += normal[i] * (points[n][i] - parent.mean[i]);
    return sum;
  };
  const double threshold = bisect ? 0 : height(seed) / 2;
  for (size_t n = 0; n < points.count(); ++n) {
    if (assignments_[n] == parent_index && height(n) > threshold) assignments_[n] = spare;
  }
}

void GaussianMixture::estimate(size_t index, Rows<const double> points,
                               Span<const double> weights) {
  const Component part = component(index);
  const Span<double> own = point_scratch_.first(points.count());
  double total = 0;
  double squares = 0;
  for (size_t n = 0; n < own.size(); ++n) {
    own[n] = assignments_[n] == index ? weights[n] : 0;
    if (own[n] == 0) continue;
    total += own[n];
    squares += own[n] * own[n];
  }
  const double least_weight = index >= first_planted_ && part.weight > 0 ? kPlantedWeight : 0;
  part.weight = least_weight;
  const double point_count = total > 0 ? total * total / squares : 0;
  if (point_count < static_cast<double>(dimension_ + 4)) return;
  math::weighted_moments(points, own, part.mean, part.factor);
  regularise(part.factor, point_count);
  part.weight = 0;
  if (!math::cholesky_in_place(part.factor).ok()) return;
  invert_lower(part.factor, part.inverse_factor);
  part.weight = std::max(total, least_weight);
}

std::uint32_t GaussianMixture::pick(double uniform) const {
  std::uint32_t picked = 0;
  for (std::uint32_t k = 0; k < component_count() && uniform > 0; ++k) {
    const double weight = parameters_[k][0];
    if (weight > 0) picked = k;
    uniform -= weight;
  }
  return picked;
}

void GaussianMixture::step(std::uint32_t index, double size, Span<double> noise,
                           Span<double> point) const {
  const Component part = component(index);
  const double memory = std::sqrt(1 - size * size);
  math::multiply_lower(part.factor, noise);
  for (size_t i = 0; i < dimension_; ++i) {
    point[i] = part.mean[i] + memory * (point[i] - part.mean[i]) + size * noise[i];
  }
}

}  // namespace knell::sampler
