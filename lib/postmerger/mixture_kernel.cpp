#include "lib/postmerger/mixture_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/mixture_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

HWY_INLINE Doubles density_of(const MixtureComponent& component,
                              Span<const PerLane<double>> frequencies_hz, size_t lane) {
  auto is_inside = hn::FirstN(DoubleTag(), kDoubleLanes);
  Doubles squares = splat(0.0);
  for (size_t j = 0; j < frequencies_hz.size(); ++j) {
    const MixtureLine& line = component.lines[j];
    const Doubles f = load(&frequencies_hz[j][lane]);
    is_inside =
        hn::And(is_inside, hn::And(f >= splat(line.minimum_hz), f <= splat(line.maximum_hz)));
    if (hn::AllFalse(DoubleTag(), is_inside)) return splat(0.0);
    const Doubles z = (f - splat(line.mean_hz)) * splat(line.inverse_sigma_s);
    squares = hn::MulAdd(z, z, squares);
  }
  const Doubles log_density = hn::NegMulAdd(splat(0.5), squares, splat(component.log_height));
  return hn::IfThenElseZero(is_inside, exp_lanes(log_density));
}

MixtureSums sum_in_lanes(Span<const MixtureComponent> components,
                         Span<const PerLane<double>> frequencies_hz, size_t count,
                         const PerLane<double>& thresholds) {
  MixtureSums sums{};
  for (size_t lane = 0; lane < count; lane += kDoubleLanes) {
    const Doubles threshold = load(&thresholds[lane]);
    Doubles density = splat(0.0);
    Doubles count_below = splat(0.0);
    for (const MixtureComponent& component : components) {
      density = density + density_of(component, frequencies_hz, lane);
      count_below = count_below + hn::IfThenElseZero(density < threshold, splat(1.0));
    }
    store(density, &sums.densities[lane]);
    store(count_below, &sums.counts_below[lane]);
  }
  return sums;
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(sum_in_lanes);

postmerger::MixtureSums postmerger::sum_mixture(Span<const MixtureComponent> components,
                                                Span<const PerLane<double>> frequencies_hz,
                                                size_t count, const PerLane<double>& thresholds) {
  return HWY_DYNAMIC_DISPATCH(sum_in_lanes)(components, frequencies_hz, count, thresholds);
}

}  // namespace knell
#endif
