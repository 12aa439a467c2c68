#pragma once

#include "lib/base/arena.hpp"
#include "lib/mbhb/local_optimiser.hpp"

namespace knell::mbhb {

/// Finds points all over a mode's Ridge, by optimising with its loose coordinates tethered ever
/// further out.
class RidgeSurvey {
 public:
  explicit RidgeSurvey(Arena& arena);

  /// `mode` is the optimiser's at `point`. Returns the chart's coordinates of the points found.
  Rows<const double> run(const LocalOptimiser& optimiser, const Point& point,
                         const sampler::Mode& mode, Random& random, Executor& executor);

 private:
  struct Probe {
    Point point;
    LocalOptimiser::Tether tether;
    sampler::Mode mode;
  };

  Span<Probe> probes_;
  Span<Point> points_;
  Rows<double> coordinates_;
};

/// Adds some of the spread of points on the ridge to a mode, which knows only its own curvature.
void widen_along_ridge(Rows<const double> on_ridge, sampler::Mode& mode);

}  // namespace knell::mbhb
