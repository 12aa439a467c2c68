#include <cmath>

#include "lib/postmerger/lane_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/likelihood_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/postmerger/oscillators-inl.hpp"
#include "lib/postmerger/time_shift-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

/// One frequency's part of (d|h) - (h|h)/2; see BinWeights.
HWY_INLINE Floats bin_term(const BinWeights& bin, const DataWeights& data, LaneSeries spectrum) {
  const ComplexFloats positive = spectrum[bin.positive_position];
  const ComplexFloats negative = spectrum[bin.negative_position];
  const Floats overlap =
      real_product(data.positive, positive) + real_product(data.negative, negative);
  const Floats cross = real_product(splat(bin.cross_power), positive * negative);
  return hn::NegMulAdd(splat(0.5F * bin.power), norm(positive) + norm(negative), overlap - cross);
}

/// Stands in for a TimeShift where the merger is at the segment's centre.
struct NoShift {
  void start_run() {}
  static HWY_INLINE DataWeights turned(const BinWeights& bin, size_t /*index_in_run*/) {
    return {splat(bin.data_positive), splat(bin.data_negative)};
  }
};

/// Short runs of bins are summed in single precision, and the runs in double.
template <class Shift>
PerLane<double> sum_bins(Span<const BinWeights> all_bins, LaneSeries spectrum, Shift&& shift) {
  PerLane<double> totals{};
  for (size_t first_bin = 0; first_bin < all_bins.size(); first_bin += TimeShift::kRun) {
    const Span<const BinWeights> bins = all_bins.subspan(first_bin, TimeShift::kRun);
    shift.start_run();
    Floats sum = splat(0.0F);
    for (size_t i = 0; i < bins.size(); ++i) {
      sum = sum + bin_term(bins[i], shift.turned(bins[i], i), spectrum);
    }
    PerLane<float> sums;
    store(sum, sums.data());
    for (size_t lane = 0; lane < kFloatLanes; ++lane) totals[lane] += sums[lane];
  }
  return totals;
}

PerLane<double> sum_bins_at_times(const NetworkWeights& weights, LaneSeries spectrum,
                                  Rows<const double> points) {
  if (!has_merger_time(points.width())) return sum_bins(weights.bins, spectrum, NoShift());
  PerLane<double> times_s{};
  gather(points, points.width() - 1, times_s);
  return sum_bins(weights.shiftable_bins, spectrum, TimeShift(weights, times_s));
}

void evaluate(const NetworkWeights& weights, Rows<const double> points,
              Span<double> log_likelihood_ratio, const LaneScratch& scratch) {
  std::array<OscillatorLanes, kMaxOscillators> oscillators;
  for (size_t first = 0; first < points.count(); first += kFloatLanes) {
    const Rows<const double> batch = points.slice(first, kFloatLanes);
    const LaneSeries spectrum =
        make_spectrum(weights, spread_over_lanes(batch, oscillators), scratch);
    const PerLane<double> totals = sum_bins_at_times(weights, spectrum, batch);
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
