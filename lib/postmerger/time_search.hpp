#pragma once

#include "lib/postmerger/collapsed_model.hpp"
#include "lib/postmerger/linear_model.hpp"
#include "lib/postmerger/projection.hpp"

namespace knell::postmerger {

/// The merger time's part of a LocalOptimiser's climb, in each SIMD lane. The waveform starts
/// abruptly, so its derivative by the time is outside that optimiser's basis. But another time
/// needs no transform, so each iteration simply tries one to either side, ever nearer.
class TimeSearch {
 public:
  /// From at most `math::lane_count()` starts in collapsed coordinates.
  TimeSearch(const CollapsedModel& model, Rows<const double> starts);

  /// Finds the trial time that suits the shapes of these spectra, which have kTimePowerCount for
  /// each oscillator, and puts their overlaps with the data at that time.
  void try_times(Span<const Span<float>> spectra, Span<Projection> projections);

  /// Goes on from the trial time, since the trial shapes were the best so far.
  void accept(size_t lane) {
    best_[lane] = trial_[lane];
    precision_[lane] = trial_precision_[lane];
  }

  /// In the time's normal coordinate.
  [[nodiscard]] Prior estimate(size_t lane) const {
    return Prior::normal(best_[lane], 1 / std::sqrt(precision_[lane]));
  }

 private:
  [[nodiscard]] PerLane<double> times_s(PerLane<double> normal) const;
  /// With the amplitudes integrated out. Changes the overlaps of `linear`.
  PerLane<double> log_posterior(const PerLane<double>& normal, Span<const Span<float>> spectra,
                                LinearModel& linear) const;

  const CollapsedModel& model_;
  size_t count_;
  double step_s_;
  QuadratureLanes widths_{};
  PerLane<double> best_{};
  PerLane<double> trial_{};
  PerLane<double> precision_{};
  PerLane<double> trial_precision_{};
};

}  // namespace knell::postmerger
