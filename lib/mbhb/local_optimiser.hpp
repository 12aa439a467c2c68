#pragma once

#include "lib/mbhb/amplitude_prior.hpp"
#include "lib/mbhb/chart.hpp"
#include "lib/sampler/modes.hpp"

namespace knell::mbhb {

/// Climbs to a local maximum by Levenberg-Marquardt steps in the chart's coordinates, with the
/// amplitudes solved for exactly. Threads may share one.
class LocalOptimiser {
 public:
  LocalOptimiser(const View& view, Span<const Bin> nodes, const Chart& chart,
                 const AmplitudePrior& amplitude_prior);

  /// `point` is the start, and becomes the maximum. The mode is in collapsed coordinates.
  sampler::Mode climb(Point& point) const;

 private:
  struct Trial;
  struct Expansion;

  /// A prior as a term of a least-squares problem: its normal coordinate, continued in straight
  /// lines past 3 sigma. So a start outside the prior is drawn in, and not refused.
  struct SoftWall {
    Range range;
    double slope_below, slope_above;
  };

  [[nodiscard]] std::array<double, kShapeCount> prior_residuals(Span<const double> coordinates,
                                                                Span<const double> point) const;
  [[nodiscard]] Trial best_of(Rows<const double> coordinates, size_t& index) const;
  [[nodiscard]] Expansion expand(const Trial& at) const;
  [[nodiscard]] sampler::Mode describe(const Trial& best, const Expansion& expansion) const;

  View view_;
  Span<const Bin> nodes_;
  const Chart& chart_;
  const AmplitudePrior& amplitude_prior_;
  std::array<SoftWall, kShapeCount> walls_{};
};

}  // namespace knell::mbhb
