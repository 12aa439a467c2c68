#pragma once

#include "lib/postmerger/collapsed_model.hpp"
#include "lib/postmerger/projection.hpp"

namespace knell::postmerger {

/// A local maximum of the posterior, as a Gaussian in collapsed coordinates.
struct Mode {
  double log_mass = -math::kInfinity;  ///< Laplace's estimate, up to a constant.
  std::array<double, kMaxCollapsedCount> mean{};
  /// The covariance's lower Cholesky factor, by rows of the model's dimension.
  std::array<double, kMaxCollapsedCount * kMaxCollapsedCount> factor{};
};

/// Climbs to a local maximum from one start in each SIMD lane, by Levenberg-Marquardt steps in
/// the shapes with the amplitudes solved for exactly (variable projection).
class LocalOptimiser {
 public:
  static constexpr size_t kIterations = 24;

  LocalOptimiser(Arena& arena, const NetworkWeights& weights, size_t oscillator_count);

  /// `points` has at most `math::lane_count()` starts in collapsed coordinates, and is overwritten.
  void climb(const CollapsedModel& model, Rows<double> points, Span<Mode> modes);

 private:
  LaneScratch scratch_;
  std::array<Span<float>, kMaxPartners> spectra_;
  Span<Projection> projections_;
};

}  // namespace knell::postmerger
