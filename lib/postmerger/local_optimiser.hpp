#pragma once

#include "lib/postmerger/collapsed_model.hpp"
#include "lib/postmerger/projection.hpp"
#include "lib/sampler/modes.hpp"

namespace knell::postmerger {

/// Climbs to a local maximum from one start in each SIMD lane, by Levenberg-Marquardt steps in
/// the shapes with the amplitudes solved for exactly (variable projection).
class LocalOptimiser {
 public:
  static constexpr size_t kIterations = 24;

  LocalOptimiser(Arena& arena, const NetworkWeights& weights, size_t oscillator_count);

  /// `points` has at most `math::lane_count()` starts in collapsed coordinates, and is overwritten.
  void climb(const CollapsedModel& model, Rows<double> points, Span<sampler::Mode> modes);

 private:
  LaneScratch scratch_;
  std::array<Span<float>, kMaxPartners> spectra_;
  Span<Projection> projections_;
};

}  // namespace knell::postmerger
