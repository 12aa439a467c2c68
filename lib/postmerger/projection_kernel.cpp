// From BinWeights, two oscillators with complex amplitudes c_j and c_k have
//
//   (d|h_j)   = Re(c_j X_j),                            X_j  = sum data_+ P_j + data_- Q_j,
//   (h_j|h_k) = Re(c_j conj(c_k) H_jk + c_j c_k S_jk),  H_jk = sum power (P_j P_k* + Q_j Q_k*),
//                                                       S_jk = sum cross (P_j Q_k + Q_j P_k).

#include "lib/postmerger/linear_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/projection_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/postmerger/oscillators-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

/// Bins are summed in runs, which keeps rounding small and the weighted spectrum in cache.
constexpr size_t kRun = 24;

struct WeightedBin {
  ComplexFloats power_positive, power_negative, cross_positive, cross_negative;
};

struct PairSums {
  ComplexFloats hermitian, symmetric;
};

HWY_INLINE ComplexFloats complex_zero() { return {splat(0.0F), splat(0.0F)}; }

/// Weights a run of the spectrum, also copies it to `plain` as the cache would hold it, and
/// returns its part of X.
HWY_INLINE ComplexFloats weigh_run(Span<const BinWeights> bins, LaneSeries spectrum,
                                   WeightedBin* weighted, LaneSeries plain) {
  ComplexFloats positive_sum = complex_zero();
  ComplexFloats negative_sum = complex_zero();
  for (size_t i = 0; i < bins.size(); ++i) {
    const BinWeights& bin = bins[i];
    const ComplexFloats positive = spectrum[bin.positive_position];
    const ComplexFloats negative = spectrum[bin.negative_position];
    positive_sum = multiply_add(splat(bin.data_positive), positive, positive_sum);
    negative_sum = multiply_add(splat(bin.data_negative), negative, negative_sum);
    const Floats power = splat(bin.power);
    const ComplexFloats cross = splat(bin.cross_power);
    weighted[i] = {power * positive, power * negative, cross * positive, cross * negative};
    plain.set(2 * i, positive);
    plain.set(2 * i + 1, negative);
  }
  return positive_sum + negative_sum;
}

HWY_INLINE void add_run(const WeightedBin* weighted, size_t count, LaneSeries partner,
                        PairSums& sums) {
  PairSums positive = {complex_zero(), complex_zero()};
  PairSums negative = positive;
  for (size_t i = 0; i < count; ++i) {
    const WeightedBin& own = weighted[i];
    const ComplexFloats p = partner[2 * i];
    positive.hermitian = multiply_conjugate_add(own.power_positive, p, positive.hermitian);
    positive.symmetric = multiply_add(own.cross_negative, p, positive.symmetric);
    const ComplexFloats q = partner[2 * i + 1];
    negative.hermitian = multiply_conjugate_add(own.power_negative, q, negative.hermitian);
    negative.symmetric = multiply_add(own.cross_positive, q, negative.symmetric);
  }
  sums.hermitian = sums.hermitian + (positive.hermitian + negative.hermitian);
  sums.symmetric = sums.symmetric + (positive.symmetric + negative.symmetric);
}

HWY_INLINE void store_promoted(Floats value, PerLane<double>& to) {
  PerLane<float> lanes;
  store(value, lanes.data());
  for (size_t lane = 0; lane < kFloatLanes; ++lane) to[lane] = lanes[lane];
}

void store_pair(const PairSums& sums, size_t j, size_t k, LinearModel& model) {
  const auto entry = [&](size_t a, size_t b) -> PerLane<double>& {
    return model.gram[std::max(a, b)][std::min(a, b)];
  };
  const auto& [h, s] = sums;
  store_promoted(h.re + s.re, entry(2 * j, 2 * k));
  store_promoted(h.im - s.im, entry(2 * j, 2 * k + 1));
  store_promoted(hn::Neg(h.im + s.im), entry(2 * j + 1, 2 * k));
  store_promoted(h.re - s.re, entry(2 * j + 1, 2 * k + 1));
}

void project(const NetworkWeights& weights, const OscillatorLanes& oscillator, size_t index,
             size_t partner_end, const SpectrumCache& cache, const LaneScratch& scratch,
             LinearModel& model) {
  const LaneSeries spectrum = make_spectrum(weights, {&oscillator, 1}, scratch);
  const size_t end = std::max(partner_end, index + 1);
  WeightedBin weighted[kRun];
  HWY_ALIGN float plain[4 * kRun * kFloatLanes];
  ComplexFloats overlap = complex_zero();
  PairSums sums[kMaxOscillators];
  for (PairSums& each : sums) each = {complex_zero(), complex_zero()};
  for (size_t first = 0; first < weights.bins.size(); first += kRun) {
    const Span<const BinWeights> bins = weights.bins.subspan(first, kRun);
    overlap = overlap + weigh_run(bins, spectrum, weighted, LaneSeries(plain));
    for (size_t k = 0; k < end; ++k) {
      const LaneSeries cached = LaneSeries(cache.spectra[k].data()).from(2 * first);
      add_run(weighted, bins.size(), k == index ? LaneSeries(plain) : cached, sums[k]);
    }
  }
  store_promoted(overlap.re, model.overlaps[2 * index]);
  store_promoted(hn::Neg(overlap.im), model.overlaps[2 * index + 1]);
  for (size_t k = 0; k < end; ++k) store_pair(sums[k], index, k, model);
}

void keep_lanes(const NetworkWeights& weights, const PerLane<float>& keep,
                const LaneScratch& scratch, Span<float> cached) {
  const auto is_kept = load(keep.data()) > splat(0.0F);
  if (hn::AllFalse(FloatTag(), is_kept)) return;
  const LaneSeries spectrum(scratch.series.data());
  const LaneSeries cache(cached.data());
  size_t slot = 0;
  for (const BinWeights& bin : weights.bins) {
    for (const size_t position : {bin.positive_position, bin.negative_position}) {
      const ComplexFloats fresh = spectrum[position];
      const ComplexFloats old = cache[slot];
      cache.set(slot++, {hn::IfThenElse(is_kept, fresh.re, old.re),
                         hn::IfThenElse(is_kept, fresh.im, old.im)});
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(project);
HWY_EXPORT(keep_lanes);

void postmerger::project_oscillator(const NetworkWeights& weights,
                                    const OscillatorLanes& oscillator, size_t index,
                                    size_t partner_end, const SpectrumCache& cache,
                                    const LaneScratch& scratch, LinearModel& model) {
  HWY_DYNAMIC_DISPATCH(project)(weights, oscillator, index, partner_end, cache, scratch, model);
}

void postmerger::keep_spectrum(const NetworkWeights& weights, const PerLane<float>& keep,
                               const LaneScratch& scratch, Span<float> cached) {
  HWY_DYNAMIC_DISPATCH(keep_lanes)(weights, keep, scratch, cached);
}

}  // namespace knell
#endif
