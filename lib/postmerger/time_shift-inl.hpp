// A merger that is later by tau leaves (h|h) alone. In (d|h) it turns the weight of P by
// exp(-2 pi i f tau), and that of Q the other way (see BinWeights).

#if defined(KNELL_POSTMERGER_TIME_SHIFT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_POSTMERGER_TIME_SHIFT_INL
#undef KNELL_POSTMERGER_TIME_SHIFT_INL
#else
#define KNELL_POSTMERGER_TIME_SHIFT_INL
#endif

#include "lib/math/lane_fft-inl.hpp"
#include "lib/postmerger/lane_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

/// One bin's weights of P and Q in (d|h).
struct DataWeights {
  ComplexFloats positive, negative;
};

/// Turns the `shiftable_bins`' data weights for a merger time in each lane, in runs of bins. Each
/// turn is the product of two that come from double precision: its run's, and its own within the
/// run.
class TimeShift {
 public:
  static constexpr size_t kRun = 16;

  TimeShift(const postmerger::NetworkWeights& weights, const postmerger::PerLane<double>& times_s) {
    const double bin_hz = weights.band.sample_rate_hz / static_cast<double>(weights.fft.size());
    for (size_t part = 0; part < kParts; ++part) {
      const Doubles cycles_per_bin = splat(-bin_hz) * load(&times_s[part * kDoubleLanes]);
      const ComplexLanes<Doubles> step = phasor_lanes(cycles_per_bin);
      ComplexLanes<Doubles> turn = {splat(1.0), splat(0.0)};
      for (size_t i = 0; i < kRun; ++i) {
        LaneSeries(turns_).set_lanes(i, part * kDoubleLanes, turn);
        turn = turn * step;
      }
      run_step_[part] = turn;
      next_run_[part] =
          phasor_lanes(splat(static_cast<double>(weights.first_bin())) * cycles_per_bin);
    }
  }

  /// Call it before each run, the first too.
  HWY_INLINE void start_run() {
    for (size_t part = 0; part < kParts; ++part) {
      LaneSeries(turns_).set_lanes(kRun, part * kDoubleLanes, next_run_[part]);
      next_run_[part] = next_run_[part] * run_step_[part];
    }
  }

  HWY_INLINE DataWeights turned(const postmerger::BinWeights& bin, size_t index_in_run) {
    const ComplexFloats turn = LaneSeries(turns_)[kRun] * LaneSeries(turns_)[index_in_run];
    return {splat(bin.data_positive) * turn,
            splat(bin.data_negative) * ComplexFloats{turn.re, hn::Neg(turn.im)}};
  }

 private:
  static constexpr size_t kParts = kFloatLanes / kDoubleLanes;

  ComplexLanes<Doubles> next_run_[kParts];
  ComplexLanes<Doubles> run_step_[kParts];
  HWY_ALIGN float turns_[2 * (kRun + 1) * kFloatLanes];  ///< Within a run, and then the run's.
};

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
