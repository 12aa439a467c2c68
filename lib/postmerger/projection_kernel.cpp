// From BinWeights, two oscillators with complex amplitudes c_j and c_k have
//
//   (d|h_j)   = Re(c_j X_j),                            X_j  = sum data_+ P_j + data_- Q_j,
//   (h_j|h_k) = Re(c_j conj(c_k) H_jk + c_j c_k S_jk),  H_jk = sum power (P_j P_k* + Q_j Q_k*),
//                                                       S_jk = sum cross (P_j Q_k + Q_j P_k).

#include "lib/postmerger/projection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/projection_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/postmerger/oscillators-inl.hpp"
#include "lib/postmerger/time_shift-inl.hpp"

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

/// Weights a run of the spectrum, adds its parts of X and of its products with itself, and copies
/// it to `kept` if it is to be kept.
template <bool kKeeps>
HWY_INLINE void weigh_run(Span<const BinWeights> bins, LaneSeries spectrum, WeightedBin* weighted,
                          LaneSeries kept, ComplexFloats& overlap, PairSums& own) {
  ComplexFloats positive_sum = complex_zero();
  ComplexFloats negative_sum = complex_zero();
  Floats hermitian = splat(0.0F);
  ComplexFloats symmetric = complex_zero();
  for (size_t i = 0; i < bins.size(); ++i) {
    const BinWeights& bin = bins[i];
    const ComplexFloats positive = spectrum[bin.positive_position];
    const ComplexFloats negative = spectrum[bin.negative_position];
    positive_sum = multiply_add(splat(bin.data_positive), positive, positive_sum);
    negative_sum = multiply_add(splat(bin.data_negative), negative, negative_sum);
    const Floats power = splat(bin.power);
    const ComplexFloats cross = splat(bin.cross_power);
    const ComplexFloats cross_positive = cross * positive;
    weighted[i] = {power * positive, power * negative, cross_positive, cross * negative};
    hermitian = hn::MulAdd(power, norm(positive) + norm(negative), hermitian);
    symmetric = multiply_add(cross_positive, negative, symmetric);
    if constexpr (kKeeps) {
      kept.set(2 * i, positive);
      kept.set(2 * i + 1, negative);
    }
  }
  overlap = overlap + (positive_sum + negative_sum);
  own.hermitian.re = own.hermitian.re + hermitian;
  own.symmetric = own.symmetric + (symmetric + symmetric);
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

void store_pair(const PairSums& sums, std::array<Projection::Pair, 2>& products) {
  const auto& [h, s] = sums;
  store_promoted(h.re + s.re, products[0][0]);
  store_promoted(h.im - s.im, products[0][1]);
  store_promoted(hn::Neg(h.im + s.im), products[1][0]);
  store_promoted(h.re - s.re, products[1][1]);
}

void multiply_by_time(const NetworkWeights& weights, size_t time_power, LaneSeries series) {
  const auto time_step = static_cast<float>(1 / (weights.band.sample_rate_hz * kTimeUnitS));
  for (size_t n = 0; n < weights.waveform_length(); ++n) {
    const float time = time_step * static_cast<float>(n);
    series.set(n, splat(time_power == 1 ? time : time * time) * series[n]);
  }
}

void project(const NetworkWeights& weights, const OscillatorLanes& oscillator, size_t time_power,
             Span<const Span<float>> partners, size_t own_index, Keep keep,
             const LaneScratch& scratch, Projection& projection) {
  const LaneSeries spectrum = make_waveform(weights, {&oscillator, 1}, scratch);
  if (time_power > 0) multiply_by_time(weights, time_power, spectrum);
  transform_waveform(weights, spectrum);

  WeightedBin weighted[kRun];
  ComplexFloats overlap = complex_zero();
  PairSums sums[kMaxPartners];
  for (PairSums& each : sums) each = {complex_zero(), complex_zero()};
  for (size_t first = 0; first < weights.bins.size(); first += kRun) {
    const Span<const BinWeights> bins = weights.bins.subspan(first, kRun);
    const auto run_of = [&](size_t k)
                            HWY_ATTR { return LaneSeries(partners[k].data()).from(2 * first); };
    if (keep == Keep::kYes) {
      weigh_run<true>(bins, spectrum, weighted, run_of(own_index), overlap, sums[own_index]);
    } else {
      weigh_run<false>(bins, spectrum, weighted, spectrum, overlap, sums[own_index]);
    }
    for (size_t k = 0; k < partners.size(); ++k) {
      if (k != own_index) add_run(weighted, bins.size(), run_of(k), sums[k]);
    }
  }
  store_promoted(overlap.re, projection.data[0]);
  store_promoted(hn::Neg(overlap.im), projection.data[1]);
  for (size_t k = 0; k < partners.size(); ++k) store_pair(sums[k], projection.partners[k]);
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

/// X of `count` spectra. `spectrum_at(k, index, bin)` gives P and Q of spectrum k.
template <class Read>
void overlap_at_times(const NetworkWeights& weights, const PerLane<double>& times_s, size_t count,
                      Read spectrum_at, Span<PerLane<double>> overlaps) {
  TimeShift shift(weights, times_s);
  ComplexFloats totals[kMaxPartners];
  for (ComplexFloats& total : totals) total = complex_zero();
  for (size_t first = 0; first < weights.bins.size(); first += TimeShift::kRun) {
    const Span<const BinWeights> bins = weights.shiftable_bins.subspan(first, TimeShift::kRun);
    shift.start_run();
    DataWeights data[TimeShift::kRun];
    for (size_t i = 0; i < bins.size(); ++i) data[i] = shift.turned(bins[i], i);
    for (size_t k = 0; k < count; ++k) {
      ComplexFloats positive_sum = complex_zero();
      ComplexFloats negative_sum = complex_zero();
      for (size_t i = 0; i < bins.size(); ++i) {
        const auto [positive, negative] = spectrum_at(k, first + i, bins[i]);
        positive_sum = multiply_add(data[i].positive, positive, positive_sum);
        negative_sum = multiply_add(data[i].negative, negative, negative_sum);
      }
      totals[k] = totals[k] + (positive_sum + negative_sum);
    }
  }
  for (size_t k = 0; k < count; ++k) {
    store_promoted(totals[k].re, overlaps[2 * k]);
    store_promoted(hn::Neg(totals[k].im), overlaps[2 * k + 1]);
  }
}

struct SignedBin {
  ComplexFloats positive, negative;
};

void overlap_scratch(const NetworkWeights& weights, const PerLane<double>& times_s,
                     const LaneScratch& scratch, Span<PerLane<double>> overlaps) {
  const LaneSeries spectrum(scratch.series.data());
  const auto read = [&](size_t, size_t, const BinWeights& bin) HWY_ATTR {
    return SignedBin{spectrum[bin.positive_position], spectrum[bin.negative_position]};
  };
  overlap_at_times(weights, times_s, 1, read, overlaps);
}

void overlap_cached(const NetworkWeights& weights, const PerLane<double>& times_s,
                    Span<const Span<float>> spectra, Span<PerLane<double>> overlaps) {
  const auto read = [&](size_t k, size_t index, const BinWeights&) HWY_ATTR {
    const LaneSeries cache(spectra[k].data());
    return SignedBin{cache[2 * index], cache[2 * index + 1]};
  };
  overlap_at_times(weights, times_s, spectra.size(), read, overlaps);
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(project);
HWY_EXPORT(keep_lanes);
HWY_EXPORT(overlap_scratch);
HWY_EXPORT(overlap_cached);

void postmerger::project_oscillator(const NetworkWeights& weights,
                                    const OscillatorLanes& oscillator, size_t time_power,
                                    Span<const Span<float>> partners, size_t own_index, Keep keep,
                                    const LaneScratch& scratch, Projection& projection) {
  const auto kernel = HWY_DYNAMIC_DISPATCH(project);
  kernel(weights, oscillator, time_power, partners, own_index, keep, scratch, projection);
}

void postmerger::keep_spectrum(const NetworkWeights& weights, const PerLane<float>& keep,
                               const LaneScratch& scratch, Span<float> kept) {
  HWY_DYNAMIC_DISPATCH(keep_lanes)(weights, keep, scratch, kept);
}

void postmerger::overlap_fresh(const NetworkWeights& weights, const PerLane<double>& times_s,
                               const LaneScratch& scratch, Span<PerLane<double>> overlaps) {
  HWY_DYNAMIC_DISPATCH(overlap_scratch)(weights, times_s, scratch, overlaps);
}

void postmerger::overlap_kept(const NetworkWeights& weights, const PerLane<double>& times_s,
                              Span<const Span<float>> spectra, Span<PerLane<double>> overlaps) {
  HWY_DYNAMIC_DISPATCH(overlap_cached)(weights, times_s, spectra, overlaps);
}

}  // namespace knell
#endif
