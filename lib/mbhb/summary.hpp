#pragma once

// What the flow's network is told of the data, and the coordinates in which it answers.

#include "lib/math/prior.hpp"
#include "lib/mbhb/chirp.hpp"
#include "lib/mbhb/face_on_skies.hpp"

namespace knell::mbhb {

/// A symmetry of the triangle that brings the data to a standard form: a mirror through the first
/// spacecraft or none, and then some thirds of a turn. The network learns one of six cases. The
/// detector's motion has another direction in each, so one day's training stands for any day.
struct Fold {
  std::uint32_t is_mirrored = 0;
  std::uint32_t thirds = 0;
};

struct Summary {
  /// A change to the features or the targets needs a new version of the weights' format.
  static constexpr size_t kFeatureCount = 83;
  static constexpr size_t kTargetCount = 7;

  /// The *targets* are near N(0, 1) under the posterior. Each is measured given those before it:
  /// delta, the spin and chi_a, which stretch to infinity at the priors' walls; the mass and the
  /// time; and the folded sky with its cusps flattened. They leave out the side of the triangle's
  /// plane, and the four linear parameters.
  ///
  /// `seen` is in the detector's frame, with its longitude from the first spacecraft's axis.
  void to_targets(const Point& seen, Span<const Prior> priors, Span<double> targets) const;

  /// The inverse, on the northern side.
  [[nodiscard]] Point from_targets(Span<const double> targets, Span<const Prior> priors) const;

  /// A Gaussian's mean and standard deviation.
  struct Spread {
    double mean, sigma;
  };
  [[nodiscard]] Spread delta() const;
  [[nodiscard]] Spread chi_a(double delta) const;
  /// Of the linear estimate of one coordinate, given those after it.
  [[nodiscard]] Spread conditional(size_t coordinate, const Chirp& chirp) const;

  std::array<double, kFeatureCount> features{};
  double snr = 0;
  Fold fold;
  FaceOnSkies face_on{};  ///< In the folded sky.
  /// A linear estimate, whose inverse covariance is `lower` times its transpose.
  Chirp estimate{};
  std::array<std::array<double, Chirp::kCount>, Chirp::kCount> lower{};
};

}  // namespace knell::mbhb
