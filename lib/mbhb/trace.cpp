// The kernels for one point, with a frequency in each SIMD lane, and the signals made from them.

#include <cmath>

#include "lib/mbhb/grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/mbhb/trace.cpp"
#include <hwy/foreach_target.h>

#include "lib/mbhb/response-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace mbhb;

Rows<const double> as_row(Span<const double> point) { return {point.data(), 1, point.size()}; }

/// Something of each item from `first` on. Spare lanes repeat the last.
template <class Item, class Get>
HWY_INLINE Real gather(Span<Item> items, size_t first, Get get) {
  return Real::from_lanes(
      [&](size_t lane) { return get(items[std::min(first + lane, items.size() - 1)]); });
}

HWY_INLINE phenomd::Powers gather_powers(Span<const Bin> bins, size_t first) {
  const auto power = [&](size_t k) HWY_ATTR {
    return gather(bins, first, [k](const Bin& bin) { return bin.powers[k]; });
  };
  return {gather(bins, first, [](const Bin& bin) { return bin.frequency_hz; }),
          power(0),
          power(1),
          power(2),
          power(3),
          power(4)};
}

/// Calls `put(item, value)` for each item from `first` on that has a lane.
template <class Item, class Put>
HWY_INLINE void scatter(Real value, Span<Item> items, size_t first, Put put) {
  const auto values = value.to_array();
  for (size_t lane = 0; lane < kDoubleLanes && first + lane < items.size(); ++lane) {
    put(items[first + lane], values[lane]);
  }
}

template <class Item>
HWY_INLINE void scatter(ComplexDoubles value, Span<Item> items, size_t first,
                        Complex Item::*field) {
  scatter(value.re, items, first, [field](Item& item, double x) { (item.*field).real(x); });
  scatter(value.im, items, first, [field](Item& item, double x) { (item.*field).imag(x); });
}

void prepare_lanes(const View& view, Span<Bin> bins) {
  for (size_t first = 0; first < bins.size(); first += kDoubleLanes) {
    const Real frequency_hz = gather(bins, first, [](const Bin& bin) { return bin.frequency_hz; });
    const auto p = phenomd::Powers::of(frequency_hz);
    const std::array powers = {p.log, p.cube_root, p.inverse_cube_root, p.three_quarters,
                               p.minus_seven_sixths};
    for (size_t k = 0; k < powers.size(); ++k) {
      scatter(powers[k], bins, first, [k](Bin& bin, double x) { bin.powers[k] = x; });
    }
    scatter(phasor_lanes((frequency_hz * view.arm_s).lanes), bins, first, &Bin::arm_phasor);
  }
}

void wave_lanes(const View& view, Span<const double> point, Span<const Bin> bins,
                Span<Wave> waves) {
  const Source source(view, as_row(point), 0);
  waves = waves.first(bins.size());
  for (size_t first = 0; first < bins.size(); first += kDoubleLanes) {
    const Arrival arrival = source.arrival(gather_powers(bins, first));
    const ComplexDoubles strain =
        arrival.amplitude_per_hz.lanes * phasor_lanes(arrival.cycles.lanes);
    scatter(strain, waves, first, &Wave::strain_per_hz);
    scatter(arrival.barycentre_time_s, waves, first, [](Wave& wave, double x) { wave.time_s = x; });
  }
}

void signal_lanes(const View& view, Span<const double> point, const Amplitudes& linear,
                  Span<const Bin> bins, Span<Michelson> signal) {
  constexpr std::array kChannels = {&Michelson::x, &Michelson::y, &Michelson::z};
  const Source source(view, as_row(point), 0);
  signal = signal.first(bins.size());
  for (size_t first = 0; first < bins.size(); first += kDoubleLanes) {
    const phenomd::Powers frequency = gather_powers(bins, first);
    const Arrival arrival = source.arrival(frequency);
    const Real amplitude = choose(arrival.is_present, arrival.amplitude_per_hz, 0);
    const ComplexDoubles wave = amplitude.lanes * phasor_lanes(arrival.cycles.lanes);
    const ComplexDoubles arm_phasor = phasor_lanes((frequency.x * view.arm_s).lanes);
    const Michelsons response =
        source.respond(source.passage(frequency.x, arrival.turn), arm_phasor);
    for (size_t c = 0; c < kChannels.size(); ++c) {
      const ComplexDoubles sum =
          splat(linear[0]) * response[c].plus + splat(linear[1]) * response[c].cross;
      scatter(wave * sum, signal, first, kChannels[c]);
    }
  }
}

void carrier_lanes(Span<const double> point, Span<const double> frequency_hz,
                   Span<Carrier> carrier) {
  const phenomd::Waveform waveform(binary_of(as_row(point), 0));
  for (size_t first = 0; first < carrier.size(); first += kDoubleLanes) {
    const Real frequency = gather(frequency_hz, first, [](double f) { return f; });
    const phenomd::Sample sample = waveform.at(phenomd::Powers::of(frequency));
    const Real amplitude = choose(sample.is_defined, sample.amplitude_per_hz / point[kDistance], 0);
    scatter(amplitude, carrier, first, [](Carrier& c, double x) { c.amplitude_per_hz = x; });
    scatter(sample.phase_rad, carrier, first, [](Carrier& c, double x) { c.phase_rad = x; });
    scatter(sample.time_s, carrier, first, [](Carrier& c, double x) { c.time_s = x; });
  }
}

/// The peak frequency, and the highest.
std::array<double, 2> landmarks_hz(Span<const double> point) {
  const phenomd::Waveform waveform(binary_of(as_row(point), 0));
  return {waveform.peak_frequency_hz().to_array()[0],
          waveform.highest_frequency_hz().to_array()[0]};
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(prepare_lanes);
HWY_EXPORT(wave_lanes);
HWY_EXPORT(signal_lanes);
HWY_EXPORT(carrier_lanes);
HWY_EXPORT(landmarks_hz);

namespace mbhb {
namespace {

Status validate(const Point& point, Span<const double> frequency_hz, size_t output_size) {
  if (output_size != frequency_hz.size()) return Error::kSizeMismatch;
  if (first_outside_domain(point) != kParameterCount) return Error::kOutOfRange;
  for (const double frequency : frequency_hz) {
    if (!(frequency > 1e-12 && frequency < 1e6)) return Error::kOutOfRange;
  }
  return Ok{};
}

}  // namespace

void prepare_bins(const View& view, Span<Bin> bins) {
  HWY_DYNAMIC_DISPATCH(prepare_lanes)(view, bins);
}

void trace_wave(const View& view, Span<const double> point, Span<const Bin> bins,
                Span<Wave> waves) {
  HWY_DYNAMIC_DISPATCH(wave_lanes)(view, point, bins, waves);
}

void trace_signal(const View& view, Span<const double> point, Span<const Bin> bins,
                  Span<Michelson> signal) {
  HWY_DYNAMIC_DISPATCH(signal_lanes)(view, point, to_linear(amplitudes_of(point)), bins, signal);
}

double highest_frequency_hz(Span<const double> point) {
  return HWY_DYNAMIC_DISPATCH(landmarks_hz)(point)[1];
}

Result<double> peak_frequency_hz(const Point& point) {
  KNELL_TRY(validate(point, {}, 0));
  return HWY_DYNAMIC_DISPATCH(landmarks_hz)(point)[0];
}

Status phenomd(const Point& point, Span<const double> frequency_hz, Span<Carrier> carrier) {
  KNELL_TRY(validate(point, frequency_hz, carrier.size()));
  HWY_DYNAMIC_DISPATCH(carrier_lanes)(point, frequency_hz, carrier);
  return Ok{};
}

Status validate(const Observatory& observatory) {
  const detector::Constellation& constellation = observatory.constellation;
  const double sum = constellation.arm_s + constellation.orbit_phase_rad +
                     constellation.rotation_phase_rad + observatory.reference_time_s +
                     observatory.time_origin_s;
  const bool valid = std::isfinite(sum) && constellation.arm_s > 0 &&
                     !std::isnan(observatory.earliest_time_s) &&
                     (observatory.tdi_generation == 1 || observatory.tdi_generation == 2);
  if (!valid) return Error::kInvalidArgument;
  return Ok{};
}

Status tdi_spectrum(const Observatory& observatory, const Point& point,
                    Span<const double> frequency_hz, Span<Michelson> spectrum) {
  KNELL_TRY(validate(observatory));
  KNELL_TRY(validate(point, frequency_hz, spectrum.size()));
  const View view(observatory);
  std::array<Bin, 128> storage;
  for (size_t first = 0; first < spectrum.size(); first += storage.size()) {
    const Span<Michelson> signal = spectrum.subspan(first, storage.size());
    const Span<Bin> bins(storage.data(), signal.size());
    for (size_t i = 0; i < bins.size(); ++i) bins[i].frequency_hz = frequency_hz[first + i];
    prepare_bins(view, bins);
    trace_signal(view, point, bins, signal);
    for (size_t i = 0; i < bins.size(); ++i) {
      const Complex factor = common_factor(observatory, bins[i].frequency_hz);
      signal[i] = {factor * signal[i].x, factor * signal[i].y, factor * signal[i].z};
    }
  }
  return Ok{};
}

}  // namespace mbhb
}  // namespace knell
#endif
