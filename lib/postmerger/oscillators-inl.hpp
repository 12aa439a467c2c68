// The waveform of waveform.hpp in single precision, with one point in each SIMD lane.
//
// With t = n / sample rate, an oscillator is z(n) = z(0) exp(-g n + 2 pi i (a n + b n^2)). Inside a
// block that starts at n0, z(n0 + k) = z(n0) r(n0)^k exp(2 pi i b k^2), where
// r(n0) = exp(-g + 2 pi i (a + 2 b n0)). That is two complex products a sample. The three factors
// come from double precision, so rounding builds up over one block at most.

#if defined(KNELL_POSTMERGER_OSCILLATORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_POSTMERGER_OSCILLATORS_INL
#undef KNELL_POSTMERGER_OSCILLATORS_INL
#else
#define KNELL_POSTMERGER_OSCILLATORS_INL
#endif

#include "lib/math/elementary.hpp"
#include "lib/math/lane_fft-inl.hpp"
#include "lib/postmerger/gate-inl.hpp"
#include "lib/postmerger/lane_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

/// An oscillator that has decayed to this share of its start is dropped. It is then below the
/// rounding of its own sum, and would go on to slow subnormal numbers.
inline constexpr double kNegligibleEnvelope = 1e-9;

/// Blocks made side by side, to hide the latency of each one's recurrence.
inline constexpr size_t kInterleavedBlocks = 4;

/// Fills the scratch's block tables for a vector of doubles' worth of lanes. Returns the number of
/// blocks until the last of these lanes has died away.
inline size_t start_blocks(const postmerger::NetworkWeights& weights,
                           const postmerger::OscillatorLanes& oscillator, size_t first_lane,
                           const postmerger::LaneScratch& scratch) {
  using namespace postmerger;
  const auto field = [&](Field name) HWY_ATTR { return load(&oscillator[name][first_lane]); };
  const Doubles time_step = splat(1 / weights.band.sample_rate_hz);
  const Doubles length = splat(static_cast<double>(kBlockLength));
  const Doubles g = time_step * exp_lanes(splat(-math::kLn10) * field(kLog10DampingTime));
  const Doubles a = time_step * field(kFrequency);
  const Doubles b = time_step * field(kDrift) * a;
  const Doubles amplitude =
      exp_lanes(splat(math::kLn10) * field(kLog10Amplitude)) * splat(1 / weights.strain_unit);

  ComplexLanes<Doubles> chirp = {splat(1.0), splat(0.0)};
  ComplexLanes<Doubles> chirp_step = phasor_lanes(b);
  const ComplexLanes<Doubles> chirp_turn = chirp_step * chirp_step;
  for (size_t k = 0; k < kBlockLength; ++k) {
    LaneSeries(scratch.chirp.data()).set_lanes(k, first_lane, chirp);
    chirp = chirp * chirp_step;
    chirp_step = chirp_step * chirp_turn;
  }

  const Doubles block_decay = exp_lanes(hn::Neg(g) * length);
  const ComplexLanes<Doubles> ratio_turn = phasor_lanes((b + b) * length);
  const ComplexLanes<Doubles> step_turn = chirp * chirp;
  ComplexLanes<Doubles> ratio = exp_lanes(hn::Neg(g)) * phasor_lanes(a);
  ComplexLanes<Doubles> turned = phasor_lanes(field(kPhase) * splat(1 / math::kTwoPi));
  ComplexLanes<Doubles> step = phasor_lanes(a * length) * chirp;
  Doubles envelope = splat(1.0);
  size_t live_blocks = 0;
  for (size_t block = 0; block < weights.fft.size() / 2 / kBlockLength; ++block) {
    const auto is_live = envelope > splat(kNegligibleEnvelope);
    if (!hn::AllFalse(DoubleTag(), is_live)) live_blocks = block + 1;
    envelope = hn::IfThenElseZero(is_live, envelope);
    LaneSeries(scratch.block_starts.data())
        .set_lanes(block, first_lane, (amplitude * envelope) * turned);
    LaneSeries(scratch.block_ratios.data()).set_lanes(block, first_lane, ratio);
    envelope = envelope * block_decay;
    turned = turned * step;
    step = step * step_turn;
    ratio = ratio * ratio_turn;
  }
  return live_blocks;
}

/// Writes or adds the samples of kInterleavedBlocks blocks, from `first_block` on.
template <bool kAdd>
HWY_INLINE void make_blocks(const postmerger::LaneScratch& scratch, size_t first_block) {
  using postmerger::kBlockLength;
  const LaneSeries series = LaneSeries(scratch.series.data()).from(first_block * kBlockLength);
  const LaneSeries chirps(scratch.chirp.data());
  ComplexFloats value[kInterleavedBlocks];
  ComplexFloats ratio[kInterleavedBlocks];
  for (size_t i = 0; i < kInterleavedBlocks; ++i) {
    value[i] = LaneSeries(scratch.block_starts.data())[first_block + i];
    ratio[i] = LaneSeries(scratch.block_ratios.data())[first_block + i];
  }
  for (size_t k = 0; k < kBlockLength; ++k) {
    const ComplexFloats chirp = chirps[k];
    HWY_UNROLL(4)
    for (size_t i = 0; i < kInterleavedBlocks; ++i) {
      const size_t n = i * kBlockLength + k;
      series.set(n, kAdd ? multiply_add(value[i], chirp, series[n]) : value[i] * chirp);
      value[i] = value[i] * ratio[i];
    }
  }
}

/// Writes the oscillators' sum, in the weights' strain unit, to the first half of the series.
inline LaneSeries make_waveform(const postmerger::NetworkWeights& weights,
                                Span<const postmerger::OscillatorLanes> oscillators,
                                const postmerger::LaneScratch& scratch) {
  size_t written_blocks = 0;
  for (const postmerger::OscillatorLanes& oscillator : oscillators) {
    size_t live_blocks = 0;
    for (size_t lane = 0; lane < kFloatLanes; lane += kDoubleLanes) {
      live_blocks = std::max(live_blocks, start_blocks(weights, oscillator, lane, scratch));
    }
    // Skipped blocks would add exact zeros, so no lane's result depends on its neighbours.
    for (size_t block = 0; block < live_blocks; block += kInterleavedBlocks) {
      block < written_blocks ? make_blocks<true>(scratch, block)
                             : make_blocks<false>(scratch, block);
    }
    written_blocks = std::max(written_blocks, round_up(live_blocks, kInterleavedBlocks));
  }
  const LaneSeries series(scratch.series.data());
  const size_t end = std::min(written_blocks * postmerger::kBlockLength, weights.waveform_length());
  for (size_t n = end; n < weights.fft.size() / 2; ++n) series.set(n, {splat(0.0F), splat(0.0F)});
  return series;
}

/// The transform of the oscillators' sum, in the order of `weights.fft.positions`.
inline LaneSeries make_spectrum(const postmerger::NetworkWeights& weights,
                                Span<const postmerger::OscillatorLanes> oscillators,
                                const postmerger::LaneScratch& scratch) {
  const LaneSeries series = make_waveform(weights, oscillators, scratch);
  transform_waveform(weights, series);
  return series;
}

/// Spreads a vector's worth of points over the lanes. Spare lanes repeat the last point.
inline Span<postmerger::OscillatorLanes> spread_over_lanes(
    Rows<const double> points,
    std::array<postmerger::OscillatorLanes, postmerger::kMaxOscillators>& oscillators) {
  using postmerger::kFieldCount;
  for (size_t lane = 0; lane < kFloatLanes; ++lane) {
    const Span<const double> point =
        postmerger::oscillator_part(points[std::min(lane, points.count() - 1)]);
    for (size_t d = 0; d < point.size(); ++d) {
      oscillators[d / kFieldCount][d % kFieldCount][lane] = point[d];
    }
  }
  return {oscillators.data(), points.width() / kFieldCount};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
