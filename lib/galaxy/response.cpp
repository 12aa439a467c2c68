#include "lib/galaxy/response.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/galaxy/response.cpp"
#include <hwy/foreach_target.h>

#include "lib/mbhb/response-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using galaxy::Binary;
using galaxy::Instrument;
using galaxy::Times;

static_assert(galaxy::kTimesPerBlock % kDoubleLanes == 0);

HWY_INLINE ComplexDoubles phasor_of_angle(double radians) {
  return phasor_lanes(splat(radians / math::kTwoPi));
}

/// What a binary's wave is at the constellation's centre.
struct Moment {
  Real cycles;
  ComplexDoubles arm_phasor;
  Michelsons response;
};

class GalacticSource {
 public:
  GalacticSource(const mbhb::View& view, const Binary& binary)
      : binary_(binary),
        arm_s_(view.arm_s),
        antenna_(view, binary[galaxy::kLatitude], binary[galaxy::kLongitude]) {
    const Real cos_inclination = phasor_of_angle(binary[galaxy::kInclination]).re;
    const Real along = -binary[galaxy::kAmplitude] * (1 + square(cos_inclination));
    const Real across = 2 * binary[galaxy::kAmplitude] * cos_inclination;
    const ComplexDoubles turn = phasor_of_angle(2 * binary[galaxy::kPolarisation]);
    plus_ = {(along * turn.re).lanes, (-across * turn.im).lanes};
    cross_ = {(along * turn.im).lanes, (across * turn.re).lanes};
  }

  [[nodiscard]] HWY_INLINE Moment at(Real time_s) const {
    const Real barycentre_time_s = time_s - antenna_.delay_s(time_s);
    const Real drift_hz = binary_[galaxy::kFrequencyDerivative] * barycentre_time_s;
    const Real frequency_hz = binary_[galaxy::kFrequency] + drift_hz;
    const Real cycles = fused(fused(0.5, drift_hz, binary_[galaxy::kFrequency]), barycentre_time_s,
                              binary_[galaxy::kInitialPhase] * (-1 / math::kTwoPi));
    const ComplexDoubles arm_phasor = phasor_lanes((frequency_hz * arm_s_).lanes);
    return {cycles, arm_phasor, antenna_.respond(frequency_hz, arm_phasor, time_s)};
  }

  [[nodiscard]] HWY_INLINE ComplexDoubles polarise(const Polarised& channel) const {
    return multiply_add(plus_, channel.plus, cross_ * channel.cross);
  }

 private:
  const Binary& binary_;
  double arm_s_;
  Antenna antenna_;
  ComplexDoubles plus_, cross_;
};

/// mbhb::common_factor for a frequency in each lane.
HWY_INLINE ComplexDoubles left_out_factor(ComplexDoubles arm_phasor, int generation) {
  ComplexDoubles delay = {arm_phasor.re, hn::Neg(arm_phasor.im)};
  ComplexDoubles factor = delay;
  for (int i = 0; i < generation; ++i) {
    delay = delay * delay;
    factor = factor - factor * delay;
  }
  return factor;
}

HWY_INLINE Real steps_from(size_t first) {
  return hn::Iota(DoubleTag(), 0.0) + splat(static_cast<double>(first));
}

void add_channel_lanes(const Instrument& instrument, const Binary& binary, const Times& times,
                       double cycles_per_step, Rows<double> parts) {
  const GalacticSource source(instrument.view, binary);
  for (size_t first = 0; first < times.count; first += kDoubleLanes) {
    const Real steps = steps_from(first);
    const Moment moment = source.at(fused(steps, times.step_s, times.start_s));
    const ComplexDoubles wave = phasor_lanes(fused(steps, -cycles_per_step, moment.cycles).lanes) *
                                left_out_factor(moment.arm_phasor, instrument.tdi_generation);
    HWY_UNROLL(3)
    for (size_t channel = 0; channel < 3; ++channel) {
      double* const real = &parts[2 * channel][first];
      double* const imaginary = &parts[2 * channel + 1][first];
      const ComplexDoubles sum = multiply_add(wave, source.polarise(moment.response[channel]),
                                              ComplexDoubles{load(real), load(imaginary)});
      store(sum.re, real);
      store(sum.im, imaginary);
    }
  }
}

double mean_power_lanes(const Instrument& instrument, const Binary& binary, const Times& times) {
  const GalacticSource source(instrument.view, binary);
  double sum = 0;
  for (size_t first = 0; first < times.count; first += kDoubleLanes) {
    const Moment moment = source.at(fused(steps_from(first), times.step_s, times.start_s));
    const auto [a, e] = orthogonal_channels(moment.response);
    const Real power = norm(source.polarise(a)) + norm(source.polarise(e));
    for (const double value : power.to_array()) sum += value;
  }
  return sum / static_cast<double>(times.count);
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(add_channel_lanes);
HWY_EXPORT(mean_power_lanes);

namespace galaxy {

void add_channels(const Instrument& instrument, const Binary& binary, const Times& times,
                  double cycles_per_step, Rows<double> parts) {
  HWY_DYNAMIC_DISPATCH(add_channel_lanes)(instrument, binary, times, cycles_per_step, parts);
}

double mean_power(const Instrument& instrument, const Binary& binary, const Times& times) {
  return HWY_DYNAMIC_DISPATCH(mean_power_lanes)(instrument, binary, times);
}

}  // namespace galaxy
}  // namespace knell
#endif
