#include "lib/mbhb/grid.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/mbhb/grid.cpp"
#include <hwy/foreach_target.h>

#include "lib/mbhb/response-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace mbhb;

/// The sums of Overlaps, in the linear polarisations.
struct LinearSums {
  ComplexDoubles data_plus, data_cross, plus_cross;
  Real plus_plus, cross_cross;

  HWY_INLINE void add(const Bin& bin, Real amplitude, ComplexDoubles wave_phasor,
                      const std::array<Polarised, 2>& channels) {
    const Real weighted = amplitude * bin.weight;
    const ComplexDoubles filter = {(weighted * wave_phasor.re).lanes,
                                   (-weighted * wave_phasor.im).lanes};
    const auto& [a, e] = channels;
    for (size_t c = 0; c < 2; ++c) {
      const ComplexDoubles filtered = filter * splat(bin.data[c]);
      data_plus = multiply_conjugate_add(filtered, channels[c].plus, data_plus);
      data_cross = multiply_conjugate_add(filtered, channels[c].cross, data_cross);
    }
    const Real power = weighted * amplitude;
    plus_plus = fused(power, norm(a.plus) + norm(e.plus), plus_plus);
    cross_cross = fused(power, norm(a.cross) + norm(e.cross), cross_cross);
    const ComplexDoubles mixed = multiply_conjugate_add(
        a.plus, a.cross, e.plus * ComplexDoubles{e.cross.re, hn::Neg(e.cross.im)});
    plus_cross = {fused(power, mixed.re, plus_cross.re).lanes,
                  fused(power, mixed.im, plus_cross.im).lanes};
  }

  void write_circular(Span<Overlaps> overlaps) const {
    const auto complex_lanes = [](ComplexDoubles value) HWY_ATTR {
      return std::array{Real(value.re).to_array(), Real(value.im).to_array()};
    };
    const ComplexDoubles i_data_cross = {hn::Neg(data_cross.im), data_cross.re};
    const auto right = complex_lanes(data_plus + i_data_cross);
    const auto left = complex_lanes(data_plus - i_data_cross);
    const auto right_norm = (plus_plus + cross_cross - 2 * Real(plus_cross.im)).to_array();
    const auto left_norm = (plus_plus + cross_cross + 2 * Real(plus_cross.im)).to_array();
    const auto cross =
        complex_lanes({(plus_plus - cross_cross).lanes, (-2 * Real(plus_cross.re)).lanes});
    for (size_t i = 0; i < overlaps.size(); ++i) {
      overlaps[i] = {{Complex(right[0][i], right[1][i]), Complex(left[0][i], left[1][i])},
                     {right_norm[i], left_norm[i]},
                     {cross[0][i], cross[1][i]}};
    }
  }
};

/// Calls `use(bin's index, amplitude, wave's phasor, A and E)` on each bin that some lane has. A
/// bin that is skipped would add exact zeros, so no lane depends on its neighbours.
template <class Use>
HWY_INLINE void for_each_bin(const Source& source, Span<const Bin> bins, Use use) {
  // Short passes over a short run overlap the chains of dependent operations better than one pass.
  constexpr size_t kRun = 8;
  const Real highest_hz = source.waveform.highest_frequency_hz() * 1.000001;
  for (size_t first = 0; first < bins.size() && any(bins[first].frequency_hz < highest_hz);
       first += kRun) {
    const Span<const Bin> run = bins.subspan(first, kRun);
    Arrival arrivals[kRun];
    bool is_present = false;
    for (size_t i = 0; i < run.size(); ++i) {
      arrivals[i] = source.arrival(powers_of(run[i]));
      is_present |= any(arrivals[i].is_present);
    }
    if (!is_present) continue;

    ComplexDoubles waves[kRun];
    Passage passages[kRun];
    for (size_t i = 0; i < run.size(); ++i) {
      waves[i] = phasor_lanes(arrivals[i].cycles.lanes);
      passages[i] = source.passage(run[i].frequency_hz, arrivals[i].turn);
    }
    for (size_t i = 0; i < run.size(); ++i) {
      const Arrival& arrival = arrivals[i];
      if (!any(arrival.is_present)) continue;
      use(first + i, choose(arrival.is_present, arrival.amplitude_per_hz, 0), waves[i],
          orthogonal_channels(source.respond(passages[i], splat(run[i].arm_phasor))));
    }
  }
}

void integrate_lanes(const View& view, Span<const Bin> bins, Rows<const double> points,
                     Span<Overlaps> overlaps) {
  for (size_t first = 0; first < points.count(); first += kDoubleLanes) {
    const ComplexDoubles zero = splat(Complex());
    LinearSums sums = {zero, zero, zero, 0.0, 0.0};
    for_each_bin(Source(view, points, first), bins,
                 [&](size_t i, Real amplitude, ComplexDoubles phasor,
                     const std::array<Polarised, 2>& channels)
                     HWY_ATTR { sums.add(bins[i], amplitude, phasor, channels); });
    sums.write_circular(overlaps.first(points.count()).subspan(first, kDoubleLanes));
  }
}

void bundle_lanes(const View& view, Span<const Bin> bins, Rows<const double> points,
                  Span<Bundle> bundles) {
  static_assert(kBundleSize % kDoubleLanes == 0);
  fill(bundles.first(bins.size()), Bundle{});
  for (size_t first = 0; first < kBundleSize; first += kDoubleLanes) {
    for_each_bin(Source(view, points, first), bins,
                 [&](size_t i, Real amplitude, ComplexDoubles phasor,
                     const std::array<Polarised, 2>& channels) HWY_ATTR {
                   const ComplexDoubles wave = amplitude.lanes * phasor;
                   for (size_t c = 0; c < 2; ++c) {
                     for (size_t p = 0; p < 2; ++p) {
                       const ComplexDoubles value =
                           wave * (p == 0 ? channels[c].plus : channels[c].cross);
                       store(value.re, &bundles[i][c][p][0][first]);
                       store(value.im, &bundles[i][c][p][1][first]);
                     }
                   }
                 });
  }
}

void times_in_lanes(Rows<const double> points, double frequency_hz, Span<double> time_s) {
  const phenomd::Powers frequency = phenomd::Powers::of(frequency_hz);
  for (size_t first = 0; first < points.count(); first += kDoubleLanes) {
    const auto times = phenomd::Waveform(binary_of(points, first)).at(frequency).time_s.to_array();
    std::copy_n(times.begin(), std::min(kDoubleLanes, points.count() - first), &time_s[first]);
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(integrate_lanes);
HWY_EXPORT(bundle_lanes);
HWY_EXPORT(times_in_lanes);

namespace mbhb {

View::View(const Observatory& observatory)
    : formation(observatory.constellation),
      formation_angle{std::fmod(formation.cycles(observatory.reference_time_s), 1.0),
                      1 / formation.period_s},
      orbit_angle{
          std::fmod(observatory.constellation.orbit_cycles(observatory.reference_time_s), 1.0),
          1 / detector::kYearS},
      arm_s(observatory.constellation.arm_s),
      geometry(observatory.geometry),
      earliest_s(observatory.earliest_time_s - observatory.reference_time_s) {}

Complex common_factor(const Observatory& observatory, double frequency_hz) {
  const double delay_s =
      observatory.reference_time_s - observatory.time_origin_s + observatory.constellation.arm_s;
  return detector::tdi_factor(observatory.constellation, observatory.tdi_generation, frequency_hz) *
         math::phasor(-frequency_hz * delay_s);
}

void integrate(const View& view, Span<const Bin> bins, Rows<const double> points,
               Span<Overlaps> overlaps) {
  HWY_DYNAMIC_DISPATCH(integrate_lanes)(view, bins, points, overlaps);
  for (Overlaps& sums : overlaps.first(points.count())) sums.offset = view.log_likelihood_offset;
}

void evaluate_on_grid(const View& view, Span<const Bin> bins, Rows<const double> points,
                      Span<double> log_likelihood_ratio) {
  std::array<Overlaps, kBundleSize> overlaps;
  for (size_t first = 0; first < points.count(); first += kBundleSize) {
    const Rows<const double> batch = points.slice(first, kBundleSize);
    integrate(view, bins, batch, absl::MakeSpan(overlaps));
    for (size_t i = 0; i < batch.count(); ++i) {
      log_likelihood_ratio[first + i] = overlaps[i].log_likelihood(amplitudes_of(batch[i]));
    }
  }
}

void make_bundles(const View& view, Span<const Bin> bins, Rows<const double> points,
                  Span<Bundle> bundles) {
  HWY_DYNAMIC_DISPATCH(bundle_lanes)(view, bins, points, bundles);
}

void times_to_coalescence(Rows<const double> points, double frequency_hz, Span<double> time_s) {
  HWY_DYNAMIC_DISPATCH(times_in_lanes)(points, frequency_hz, time_s);
}

}  // namespace mbhb
}  // namespace knell
#endif
