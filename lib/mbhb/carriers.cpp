#include "lib/mbhb/carriers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/mbhb/carriers.cpp"
#include <hwy/foreach_target.h>

#include "lib/mbhb/response-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

void carriers_in_lanes(Rows<const double> points, Span<const mbhb::Bin> bins,
                       Span<mbhb::Carriers> carriers) {
  for (size_t first = 0; first < points.count(); first += kDoubleLanes) {
    const phenomd::Waveform waveform(binary_of(points, first));
    for (size_t i = 0; i < bins.size(); ++i) {
      const phenomd::Sample sample = waveform.at(powers_of(bins[i]));
      store(sample.amplitude_per_hz.lanes, &carriers[i].amplitude_per_hz[first]);
      store(sample.phase_rad.lanes, &carriers[i].phase_rad[first]);
      store(sample.time_s.lanes, &carriers[i].time_s[first]);
    }
  }
}

void respond_in_lanes(const mbhb::View& view, Span<const mbhb::CircularProbe> probes,
                      Span<mbhb::ChannelPair> responses) {
  using mbhb::CircularProbe;
  for (size_t first = 0; first < probes.size(); first += kDoubleLanes) {
    const auto gather = [&](double CircularProbe::*field) HWY_ATTR {
      return Real::from_lanes([&](size_t lane) { return probes[first + lane].*field; });
    };
    const Antenna antenna(view, gather(&CircularProbe::latitude_rad),
                          gather(&CircularProbe::longitude_rad));
    const Real arm_cycles = gather(&CircularProbe::arm_phase_rad) / math::kTwoPi;
    const Passage passage = antenna.passage(arm_cycles / view.arm_s, splat(Complex(1)));
    const auto channels =
        orthogonal_channels(antenna.respond(passage, phasor_lanes(arm_cycles.lanes)));
    for (size_t c = 0; c < 2; ++c) {
      const auto& [plus, cross] = channels[c];
      const auto real = Real(plus.re + cross.im).to_array();
      const auto imaginary = Real(plus.im - cross.re).to_array();
      for (size_t lane = 0; lane < kDoubleLanes; ++lane) {
        responses[first + lane][c] = {real[lane], imaginary[lane]};
      }
    }
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(carriers_in_lanes);
HWY_EXPORT(respond_in_lanes);

std::array<mbhb::ChannelPair, mbhb::kBundleSize> mbhb::respond_at_rest(
    const std::array<CircularProbe, kBundleSize>& probes) {
  // Unit arms, with the spacecraft where they are in the detector's frame.
  View view({.constellation = {1}});
  constexpr double kRadius = std::numbers::inv_sqrt3;
  view.formation.terms = {};
  view.formation.terms[0][0] = {-kRadius, 0, 0};
  view.formation.terms[1][0] = {kRadius / 2, -0.5, 0};
  view.formation.terms[2][0] = {kRadius / 2, 0.5, 0};
  std::array<ChannelPair, kBundleSize> responses;
  HWY_DYNAMIC_DISPATCH(respond_in_lanes)(view, probes, absl::MakeSpan(responses));
  return responses;
}

void mbhb::trace_carriers(Rows<const double> points, Span<const Bin> bins,
                          Span<Carriers> carriers) {
  HWY_DYNAMIC_DISPATCH(carriers_in_lanes)(points, bins, carriers);
}

}  // namespace knell
#endif
