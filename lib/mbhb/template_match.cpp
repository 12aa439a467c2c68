#include "lib/mbhb/template_match.hpp"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/mbhb/template_match.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/lane_fft-inl.hpp"
#include "lib/mbhb/response-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace mbhb;
using Filter = TemplateMatcher::Filter;
using Layout = TemplateMatcher::Layout;

/// Brings the overlaps of a source at 1 Mpc within the range of squared floats.
constexpr double kOverlapScale = 1e-9;

/// Sums d conj(template) over each block, for a vector of doubles' worth of templates. Returns
/// their norms.
Real filter_blocks(const View& view, const Layout& layout, Span<const Bin> bins,
                   Span<const Filter> filters, const phenomd::Waveform& waveform, size_t first_lane,
                   const std::array<LaneSeries, 2>& series) {
  const double earliest_s = view.earliest_s - layout.middle_s;
  const double latest_s = view.latest_s - layout.middle_s + layout.half_range_s;
  const Real highest_hz = waveform.highest_frequency_hz() * 1.000001;
  Real norm = 0;
  for (size_t i = 0; i < bins.size() && any(bins[i].frequency_hz < highest_hz);) {
    const size_t block = filters[i].block;
    std::array sums = {splat(Complex()), splat(Complex())};
    for (; i < bins.size() && filters[i].block == block; ++i) {
      const phenomd::Sample sample = waveform.at(powers_of(bins[i]));
      const Choice is_in_time = hn::And(sample.time_s >= earliest_s, sample.time_s <= latest_s);
      const Real amplitude = choose(hn::And(sample.is_defined, is_in_time),
                                    sample.amplitude_per_hz * kOverlapScale, 0);
      const ComplexDoubles conjugate =
          amplitude.lanes * phasor_lanes((sample.phase_rad * (1 / math::kTwoPi)).lanes);
      for (size_t c = 0; c < 2; ++c) {
        sums[c] = multiply_add(splat(filters[i].data[c]), conjugate, sums[c]);
      }
      norm = fused(square(amplitude), filters[i].power, norm);
    }
    for (size_t c = 0; c < 2; ++c) series[c].set_lanes(block, first_lane, sums[c]);
  }
  return norm;
}

/// The highest power in each lane and its lag, refined by a parabola through its neighbours.
std::array<Floats, 2> find_peak(const math::LaneFftPlan& fft, int reach,
                                const std::array<LaneSeries, 2>& series) {
  const auto power_at = [&](int lag) HWY_ATTR {
    const size_t position = fft.positions[static_cast<size_t>(-lag) % fft.size()];
    return norm(series[0][position]) + norm(series[1][position]);
  };
  Floats best = splat(0.0F), best_lag = best, best_before = best, best_after = best;
  Floats before = power_at(-reach - 1);
  Floats here = power_at(-reach);
  for (int lag = -reach; lag <= reach; ++lag) {
    const Floats after = power_at(lag + 1);
    const auto is_better = hn::And(here > best, hn::And(here >= before, here > after));
    best = hn::IfThenElse(is_better, here, best);
    best_lag = hn::IfThenElse(is_better, splat(static_cast<float>(lag)), best_lag);
    best_before = hn::IfThenElse(is_better, before, best_before);
    best_after = hn::IfThenElse(is_better, after, best_after);
    before = here;
    here = after;
  }
  const Floats slope = splat(0.5F) * (best_after - best_before);
  const Floats bend = (best - best_before) + (best - best_after);
  const Floats shift = hn::IfThenElseZero(bend > splat(0.0F), slope / bend);
  return {best + splat(0.5F) * slope * shift, best_lag + shift};
}

void match_lanes(const Likelihood& likelihood, const Layout& layout, const math::LaneFftPlan& fft,
                 Span<const Filter> filters, Rows<const double> templates, Span<float> scratch,
                 Span<Match> matches) {
  const std::array series = {LaneSeries(scratch.data()),
                             LaneSeries(scratch.data()).from(fft.size())};
  for (const LaneSeries& channel : series) {
    for (size_t n = 0; n < fft.size() / 2; ++n) channel.set(n, {splat(0.0F), splat(0.0F)});
  }
  std::array<double, kFloatLanes> norms{};
  for (size_t lane = 0; lane < templates.count(); lane += kDoubleLanes) {
    const phenomd::Waveform waveform(binary_of(templates, lane));
    store(
        filter_blocks(likelihood.view(), layout, likelihood.bins(), filters, waveform, lane, series)
            .lanes,
        &norms[lane]);
  }
  for (const LaneSeries& channel : series) transform_zero_padded(fft, channel);

  const double reach =
      std::min(layout.half_range_s / layout.lag_s, static_cast<double>(fft.size()) / 2);
  const auto [power, lag] = find_peak(fft, static_cast<int>(reach), series);
  std::array<float, kFloatLanes> powers{}, lags{};
  store(power, powers.data());
  store(lag, lags.data());
  for (size_t lane = 0; lane < templates.count(); ++lane) {
    const double snr_squared = powers[lane] / norms[lane];
    matches[lane] = {std::isfinite(snr_squared) ? snr_squared : 0,
                     layout.middle_s + lags[lane] * layout.lag_s};
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(match_lanes);

namespace mbhb {
namespace {

size_t bin_index(const Likelihood& likelihood, const Bin& bin) {
  const double offset_hz = bin.frequency_hz - likelihood.bins().front().frequency_hz;
  return static_cast<size_t>(std::round(offset_hz * likelihood.duration_s()));
}

}  // namespace

TemplateMatcher::Layout::Layout(const Likelihood& likelihood, Range arrival_s)
    : middle_s((arrival_s.minimum + arrival_s.maximum) / 2),
      half_range_s(arrival_s.maximum - middle_s) {
  // At the ends of the range, a block then keeps 91% of its power.
  bins_per_block = static_cast<size_t>(std::max(1.0, likelihood.duration_s() / (6 * half_range_s)));
  const size_t blocks = bin_index(likelihood, likelihood.bins().back()) / bins_per_block + 1;
  fft_size = std::max<size_t>(64, std::bit_ceil(2 * blocks));
  lag_s = likelihood.duration_s() / static_cast<double>(bins_per_block * fft_size);
}

TemplateMatcher::TemplateMatcher(Arena& arena, const Likelihood& likelihood, Range arrival_s,
                                 size_t worker_count)
    : likelihood_(likelihood),
      layout_(likelihood, arrival_s),
      fft_(arena, layout_.fft_size),
      filters_(arena.take_uninitialised<Filter>(likelihood.bins().size())) {
  const size_t length = 4 * layout_.fft_size * math::kMaxLanes;
  series_ = {arena.take_uninitialised<float>(worker_count * length).data(), worker_count, length};
}

void TemplateMatcher::initialise() {
  fft_.initialise();
  for (size_t i = 0; i < filters_.size(); ++i) {
    const Bin& bin = likelihood_.bins()[i];
    const double response = typical_response(likelihood_.view().arm_s, bin.frequency_hz);
    const Complex weight =
        bin.weight * response * math::phasor(bin.frequency_hz * layout_.middle_s);
    filters_[i] = {{weight * bin.data[0], weight * bin.data[1]},
                   bin.weight * response * response,
                   bin_index(likelihood_, bin) / layout_.bins_per_block};
  }
}

void TemplateMatcher::match(Rows<const double> templates, Span<Match> matches,
                            Executor& executor) const {
  for_each_chunk(executor, templates.count(), math::lane_count(),
                 [&](size_t first, size_t count, size_t worker) {
                   const auto kernel = HWY_DYNAMIC_DISPATCH(match_lanes);
                   kernel(likelihood_, layout_, fft_, filters_, templates.slice(first, count),
                          series_[worker], matches.subspan(first));
                 });
}

}  // namespace mbhb
}  // namespace knell
#endif
