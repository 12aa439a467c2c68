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

  /// Pulls the Ridge's loose coordinates towards chosen values, as a Gaussian prior would.
  struct Tether {
    std::array<double, 2> target{};
    std::array<double, 2> inverse_width{};
  };
  [[nodiscard]] LocalOptimiser tethered(const Tether& tether) const {
    LocalOptimiser result = *this;
    result.tether_ = tether;
    return result;
  }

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

  /// One for each parameter, and two for the tether.
  using Residuals = std::array<double, kShapeCount + 2>;

  [[nodiscard]] Residuals prior_residuals(Span<const double> coordinates,
                                          Span<const double> point) const;
  [[nodiscard]] Trial best_of(Rows<const double> coordinates, size_t& index) const;
  [[nodiscard]] Expansion expand(const Trial& at) const;
  [[nodiscard]] sampler::Mode describe(const Trial& best, const Expansion& expansion) const;

  View view_;
  Span<const Bin> nodes_;
  const Chart& chart_;
  const AmplitudePrior& amplitude_prior_;
  std::array<SoftWall, kShapeCount> walls_{};
  Tether tether_;
};

}  // namespace knell::mbhb
