#pragma once

// A mixture of products of truncated Gaussians, with one point in each SIMD lane.

#include "lib/postmerger/lane_scratch.hpp"

namespace knell::postmerger {

/// One frequency's factor in a component.
struct MixtureLine {
  double minimum_hz = 0;
  double maximum_hz = 0;
  double mean_hz = 0;
  double inverse_sigma_s = 0;  ///< 0 for a uniform prior.

  /// Inside the bounds.
  [[nodiscard]] double log_shape(double f_hz) const {
    const double z = (f_hz - mean_hz) * inverse_sigma_s;
    return -z * z / 2;
  }
};

struct MixtureComponent {
  double log_height = 0;
  std::array<MixtureLine, kMaxOscillators> lines;
};

struct MixtureSums {
  PerLane<double> densities;
  /// The components after which the sum is still below the threshold. For a threshold that is
  /// uniform below the density, that is the index of a draw of the component.
  PerLane<double> counts_below;
};

/// For the first `count` lanes, and as many lines as there are frequencies.
MixtureSums sum_mixture(Span<const MixtureComponent> components,
                        Span<const PerLane<double>> frequencies_hz, size_t count,
                        const PerLane<double>& thresholds);

}  // namespace knell::postmerger
