#include "lib/galaxy/response.hpp"

#include <numeric>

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

/// Binary i is added to partial sum i modulo this, on any width of vector.
constexpr size_t kPartialSums = 8;
static_assert(kPartialSums % kDoubleLanes == 0);

/// The times that share one setting up of each binary.
constexpr size_t kRun = 16;

using BinaryAt = FunctionRef<const Binary&(size_t)>;
using Columns = std::array<Real, galaxy::kColumnCount>;

HWY_INLINE ComplexDoubles phasor_of_angle(Real radians) {
  return phasor_lanes((radians / math::kTwoPi).lanes);
}

/// Where the constellation is at a time.
struct Pose {
  Real time_s;
  ComplexDoubles place, turn;
};

HWY_INLINE Pose pose_at(const mbhb::View& view, Real time_s) {
  return {time_s, phasor_lanes(cycles_at(view.orbit_angle, time_s)),
          phasor_lanes(cycles_at(view.formation_angle, time_s))};
}

/// What a binary's wave is at the constellation's centre, and how it passes the spacecraft.
struct Moment {
  Real cycles;
  ComplexDoubles arm_phasor;
  Passage passage;
};

/// Lanes may differ in the binary or in the time.
class GalacticSource {
 public:
  GalacticSource(const mbhb::View& view, const Columns& binary)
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

  [[nodiscard]] HWY_INLINE Moment at(const Pose& pose) const {
    const Real barycentre_time_s = pose.time_s - antenna_.delay_s(pose.place);
    const Real drift_hz = binary_[galaxy::kFrequencyDerivative] * barycentre_time_s;
    const Real frequency_hz = binary_[galaxy::kFrequency] + drift_hz;
    const Real cycles = fused(fused(0.5, drift_hz, binary_[galaxy::kFrequency]), barycentre_time_s,
                              binary_[galaxy::kInitialPhase] * (-1 / math::kTwoPi));
    return {cycles, phasor_lanes((frequency_hz * arm_s_).lanes),
            antenna_.passage(frequency_hz, pose.turn)};
  }

  [[nodiscard]] HWY_INLINE Michelsons respond(const Moment& moment) const {
    return antenna_.respond(moment.passage, moment.arm_phasor);
  }

  [[nodiscard]] HWY_INLINE ComplexDoubles polarise(const Polarised& channel) const {
    return multiply_add(plus_, channel.plus, cross_ * channel.cross);
  }

 private:
  Columns binary_;
  double arm_s_;
  Antenna antenna_;
  ComplexDoubles plus_, cross_;
};

/// The binaries from `first` on. Spare lanes have no amplitude.
Columns columns_of(BinaryAt binary_at, size_t first, size_t count) {
  std::array<std::array<double, kDoubleLanes>, galaxy::kColumnCount> values{};
  for (size_t lane = 0; lane < std::min(kDoubleLanes, count - first); ++lane) {
    const Binary& binary = binary_at(first + lane);
    for (size_t k = 0; k < values.size(); ++k) values[k][lane] = binary[k];
  }
  Columns columns;
  for (size_t k = 0; k < values.size(); ++k) columns[k] = load(values[k].data());
  return columns;
}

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

/// The sums at a run of times, with a binary in each lane.
class RunOfTimes {
 public:
  RunOfTimes(const Instrument& instrument, const Times& times, size_t first, double cycles_per_step)
      : instrument_(instrument), first_(first), count_(std::min(kRun, times.count - first)) {
    for (size_t n = 0; n < count_; ++n) {
      const auto steps = static_cast<double>(first + n);
      poses_[n] = pose_at(instrument.view, times.start_s + steps * times.step_s);
      carrier_cycles_[n] = steps * cycles_per_step;
    }
  }

  // Two short passes overlap the chains of dependent operations better than one.
  void add(const Columns& binaries, size_t first_sum) {
    const GalacticSource source(instrument_.view, binaries);
    Moment moments[kRun];
    ComplexDoubles waves[kRun];
    for (size_t n = 0; n < count_; ++n) {
      moments[n] = source.at(poses_[n]);
      waves[n] = phasor_lanes((moments[n].cycles - carrier_cycles_[n]).lanes);
    }
    for (size_t n = 0; n < count_; ++n) {
      const Michelsons response = source.respond(moments[n]);
      const ComplexDoubles wave =
          waves[n] * left_out_factor(moments[n].arm_phasor, instrument_.tdi_generation);
      HWY_UNROLL(3)
      for (size_t channel = 0; channel < 3; ++channel) {
        double* const real = &sums_[n][2 * channel][first_sum];
        double* const imaginary = &sums_[n][2 * channel + 1][first_sum];
        const ComplexDoubles sum = multiply_add(wave, source.polarise(response[channel]),
                                                ComplexDoubles{load(real), load(imaginary)});
        store(sum.re, real);
        store(sum.im, imaginary);
      }
    }
  }

  void write(Rows<double> parts) const {
    for (size_t n = 0; n < count_; ++n) {
      for (size_t part = 0; part < galaxy::kPartCount; ++part) {
        parts[part][first_ + n] =
            std::accumulate(sums_[n][part].begin(), sums_[n][part].end(), 0.0);
      }
    }
  }

 private:
  Pose poses_[kRun];
  std::array<std::array<std::array<double, kPartialSums>, galaxy::kPartCount>, kRun> sums_{};
  std::array<double, kRun> carrier_cycles_{};
  const Instrument& instrument_;
  size_t first_, count_;
};

void sum_channel_lanes(const Instrument& instrument, BinaryAt binary_at, size_t count,
                       const Times& times, double cycles_per_step, Rows<double> parts) {
  for (size_t first_time = 0; first_time < times.count; first_time += kRun) {
    RunOfTimes run(instrument, times, first_time, cycles_per_step);
    for (size_t first = 0; first < count; first += kDoubleLanes) {
      run.add(columns_of(binary_at, first, count), first % kPartialSums);
    }
    run.write(parts);
  }
}

// With a time in each lane.
double mean_power_lanes(const Instrument& instrument, const Binary& binary, const Times& times) {
  Columns columns;
  for (size_t k = 0; k < columns.size(); ++k) columns[k] = binary[k];
  const GalacticSource source(instrument.view, columns);
  double sum = 0;
  for (size_t first = 0; first < times.count; first += kDoubleLanes) {
    const Real steps = hn::Iota(DoubleTag(), static_cast<double>(first));
    const Pose pose = pose_at(instrument.view, fused(steps, times.step_s, times.start_s));
    const auto [a, e] = orthogonal_channels(source.respond(source.at(pose)));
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

HWY_EXPORT(sum_channel_lanes);
HWY_EXPORT(mean_power_lanes);

namespace galaxy {

void sum_channels(const Instrument& instrument, FunctionRef<const Binary&(size_t)> binary_at,
                  size_t count, const Times& times, double cycles_per_step, Rows<double> parts) {
  const auto kernel = HWY_DYNAMIC_DISPATCH(sum_channel_lanes);
  kernel(instrument, binary_at, count, times, cycles_per_step, parts);
}

double mean_power(const Instrument& instrument, const Binary& binary, const Times& times) {
  return HWY_DYNAMIC_DISPATCH(mean_power_lanes)(instrument, binary, times);
}

}  // namespace galaxy
}  // namespace knell
#endif
