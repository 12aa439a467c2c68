// GaussianMixture::evaluate, with one point in each SIMD lane.

#include <array>

#include "lib/math/elementary.hpp"
#include "lib/sampler/gaussian_mixture.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/sampler/gaussian_mixture_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using sampler::GaussianMixture;
using Lanes = std::array<double, kDoubleLanes>;

/// The squared Mahalanobis distance of the points from a component's mean.
HWY_INLINE Doubles distance_squared(const GaussianMixture::Component& part, const Lanes* points) {
  Doubles offsets[GaussianMixture::kMaxDimension];
  Doubles total = splat(0.0);
  for (size_t i = 0; i < part.mean.size(); ++i) {
    offsets[i] = load(points[i].data()) - splat(part.mean[i]);
    const double* row = part.inverse_factor[i].data();
    Doubles whitened = splat(row[i]) * offsets[i];
    for (size_t j = 0; j < i; ++j) whitened = hn::MulAdd(splat(row[j]), offsets[j], whitened);
    total = hn::MulAdd(whitened, whitened, total);
  }
  return total;
}

void evaluate_vector(const GaussianMixture& mixture, const Lanes* points, const Lanes& uniforms,
                     Lanes& log_densities, Lanes& components) {
  Doubles terms[GaussianMixture::kMaxComponents];
  Doubles largest = splat(-math::kInfinity);
  for (size_t k = 0; k < mixture.component_count(); ++k) {
    const GaussianMixture::Component part = mixture.component(k);
    terms[k] = part.weight == 0 ? splat(-math::kInfinity)
                                : hn::NegMulAdd(splat(0.5), distance_squared(part, points),
                                                splat(part.log_height));
    largest = hn::Max(largest, terms[k]);
  }
  Doubles total = splat(0.0);
  for (size_t k = 0; k < mixture.component_count(); ++k) {
    total = total + exp_lanes(terms[k] - largest);
    terms[k] = total;
  }
  store(largest + log_lanes(total), log_densities.data());

  const Doubles level = load(uniforms.data()) * total;
  Doubles picked = splat(0.0);
  for (size_t k = 0; k + 1 < mixture.component_count(); ++k) {
    picked = picked + hn::IfThenElseZero(terms[k] < level, splat(1.0));
  }
  store(picked, components.data());
}

void evaluate_mixture(const GaussianMixture& mixture, Rows<const double> points,
                      Span<double> log_densities, Span<const double> uniforms,
                      Span<std::uint32_t> components) {
  std::array<Lanes, GaussianMixture::kMaxDimension> transposed;
  Lanes lane_uniforms{}, lane_densities{}, lane_components{};
  for (size_t first = 0; first < points.count(); first += kDoubleLanes) {
    for (size_t lane = 0; lane < kDoubleLanes; ++lane) {
      const size_t n = std::min(first + lane, points.count() - 1);
      for (size_t i = 0; i < points.width(); ++i) transposed[i][lane] = points[n][i];
      if (!uniforms.empty()) lane_uniforms[lane] = uniforms[n];
    }
    evaluate_vector(mixture, transposed.data(), lane_uniforms, lane_densities, lane_components);
    for (size_t lane = 0; lane < kDoubleLanes && first + lane < points.count(); ++lane) {
      log_densities[first + lane] = lane_densities[lane];
      if (uniforms.empty()) continue;
      components[first + lane] = static_cast<std::uint32_t>(lane_components[lane]);
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(evaluate_mixture);

void sampler::GaussianMixture::evaluate(Rows<const double> points, Span<double> log_densities,
                                        Span<const double> uniforms,
                                        Span<std::uint32_t> components) const {
  HWY_DYNAMIC_DISPATCH(evaluate_mixture)(*this, points, log_densities, uniforms, components);
}

}  // namespace knell
#endif
