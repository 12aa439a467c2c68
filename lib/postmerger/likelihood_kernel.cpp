#include <cmath>

#include "lib/postmerger/lane_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/likelihood_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/postmerger/oscillators-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

/// One frequency's part of (d|h) - (h|h)/2; see BinWeights.
HWY_INLINE Floats bin_term(const BinWeights& bin, LaneSeries spectrum) {
  const ComplexFloats positive = spectrum[bin.positive_position];
  const ComplexFloats negative = spectrum[bin.negative_position];
  const Floats overlap = real_product(splat(bin.data_positive), positive) +
                         real_product(splat(bin.data_negative), negative);
  const Floats cross = real_product(splat(bin.cross_power), positive * negative);
  return hn::NegMulAdd(splat(0.5F * bin.power), norm(positive) + norm(negative), overlap - cross);
}

void evaluate(const NetworkWeights& weights, Rows<const double> points,
              Span<double> log_likelihood_ratio, const LaneScratch& scratch) {
  std::array<OscillatorLanes, kMaxOscillators> oscillators;
  for (size_t first = 0; first < points.count(); first += kFloatLanes) {
    const Rows<const double> batch = points.slice(first, kFloatLanes);
    const LaneSeries spectrum =
        make_spectrum(weights, spread_over_lanes(batch, oscillators), scratch);

    // Short runs of bins are summed in single precision, and the runs in double.
    constexpr size_t kRun = 16;
    PerLane<double> totals{};
    for (size_t first_bin = 0; first_bin < weights.bins.size(); first_bin += kRun) {
      Floats sum = splat(0.0F);
      for (const BinWeights& bin : weights.bins.subspan(first_bin, kRun)) {
        sum = sum + bin_term(bin, spectrum);
      }
      PerLane<float> sums;
      store(sum, sums.data());
      for (size_t lane = 0; lane < kFloatLanes; ++lane) totals[lane] += sums[lane];
    }
    for (size_t lane = 0; lane < batch.count(); ++lane) {
      log_likelihood_ratio[first + lane] =
          std::isfinite(totals[lane]) ? totals[lane] : -math::kInfinity;
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(evaluate);

void postmerger::evaluate_in_lanes(const NetworkWeights& weights, Rows<const double> points,
                                   Span<double> log_likelihood_ratio, const LaneScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(evaluate)(weights, points, log_likelihood_ratio, scratch);
}

}  // namespace knell
#endif
