#pragma once

#include "lib/base/executor.hpp"
#include "lib/postmerger/local_optimiser.hpp"

namespace knell::postmerger {

/// A search for the posterior's modes by local optimisation from many starts.
///
/// Tempering misses a mode that is narrow and needs two oscillators to move at once, such as two
/// loud ones that share the main peak and nearly cancel. Yet it may hold almost all the mass. What
/// the survey finds only shapes proposals, so it cannot bias the posterior.
class Survey {
 public:
  static constexpr size_t kMaxModes = 16;

  /// One start for every two particles of a generation.
  Survey(Arena& arena, const NetworkWeights& weights, size_t point_size, size_t particles,
         size_t worker_count);

  /// Starts from `particles`, in collapsed coordinates, with some of their oscillators replaced by
  /// scouts. Returns distinct modes, the heaviest first.
  Span<const sampler::Mode> run(const CollapsedModel& model, Rows<const double> particles,
                                RandomKey key, Executor& executor);

  [[nodiscard]] size_t likelihood_calls() const {
    return starts_.count() * LocalOptimiser::kIterations;
  }

 private:
  void place_starts(const CollapsedModel& model, Rows<const double> particles, RandomKey key);

  Rows<double> starts_;
  Rows<double> scouts_;
  Span<sampler::Mode> modes_;
  Span<LocalOptimiser> optimisers_;
};

}  // namespace knell::postmerger
