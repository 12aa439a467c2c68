#include "lib/postmerger/collapsed_model.hpp"

#include "lib/postmerger/joint_prior.hpp"

namespace knell::postmerger {

void CollapsedModel::collapse(Rows<const double> points, Span<Random> streams,
                              Rows<double> collapsed) const {
  PerLane<double> amplitudes{};
  PerLane<double> scales{};
  for (size_t j = 0; j < oscillator_count(); ++j) {
    const Span<double> log10_amplitudes =
        gather(points, j * kFieldCount + kLog10Amplitude, amplitudes);
    prior(j, kLog10Amplitude).from_normal(log10_amplitudes);
    for (size_t i = 0; i < points.count(); ++i) scales[i] = streams[i].uniform();
    amplitude_priors[j].draw_scale_coordinates(log10_amplitudes, {scales.data(), points.count()});
    for (size_t i = 0; i < points.count(); ++i) {
      const Span<double> own = collapsed[i].subspan(j * kCollapsedCount);
      for (size_t k = 0; k < kShapeFields.size(); ++k) {
        own[k] = points[i][j * kFieldCount + kShapeFields[k]];
      }
      own[kScaleCoordinate] = scales[i];
    }
  }
  if (!has_time()) return;
  for (size_t i = 0; i < points.count(); ++i) collapsed[i].back() = points[i].back();
}

OscillatorLanes CollapsedModel::unit_oscillator(Rows<const double> collapsed,
                                                size_t oscillator) const {
  OscillatorLanes unit{};
  unit[kLog10Amplitude].fill(math::log10(weights.strain_unit));
  for (size_t k = 0; k < kShapeFields.size(); ++k) {
    const Field field = kShapeFields[k];
    prior(oscillator, field)
        .from_normal(gather(collapsed, oscillator * kCollapsedCount + k, unit[field]));
  }
  return unit;
}

PerLane<double> CollapsedModel::merger_times_s(Rows<const double> collapsed) const {
  PerLane<double> times_s{};
  time_prior().from_normal(gather(collapsed, time_coordinate(), times_s));
  return times_s;
}

PerLane<double> CollapsedModel::log_prior_ratios(Rows<const double> collapsed,
                                                 const OscillatorValues& log10_amplitudes) const {
  std::array<double, math::kMaxLanes * kMaxOscillators * kFieldCount> storage{};
  const Rows<double> points(storage.data(), collapsed.count(), oscillator_count() * kFieldCount);
  for (size_t j = 0; j < oscillator_count(); ++j) {
    const auto write = [&](Field field, const PerLane<double>& values) {
      for (size_t i = 0; i < points.count(); ++i) points[i][j * kFieldCount + field] = values[i];
    };
    write(kLog10Amplitude, log10_amplitudes[j]);
    for (const Coordinate k : {kDampingCoordinate, kFrequencyCoordinate}) {
      PerLane<double> values{};
      prior(j, kShapeFields[k]).from_normal(gather(collapsed, j * kCollapsedCount + k, values));
      write(kShapeFields[k], values);
    }
  }
  return joint_prior->log_ratios(points);
}

}  // namespace knell::postmerger
