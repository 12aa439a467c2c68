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

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(carriers_in_lanes);

void mbhb::trace_carriers(Rows<const double> points, Span<const Bin> bins,
                          Span<Carriers> carriers) {
  HWY_DYNAMIC_DISPATCH(carriers_in_lanes)(points, bins, carriers);
}

}  // namespace knell
#endif
