#pragma once

#include <array>
#include <cstdint>

#include "lib/base/span.hpp"

namespace knell {

/// What a stream is for, so that no two uses share one. The values fix users' results: append only.
enum class Purpose : std::uint64_t {
  kPriorDraw = 1,
  kResampling,
  kTrainingSet,
  kProposal,
  kAcceptance,
  kModelAdaptation,
  kModelMove,
  kNetworkInitialisation,
  kNetworkTraining,
  kDetectorNoise,
  kTest,
  kModeSurvey,
  kStepSize,
  kMixtureFit,
  kProposalChoice,
  kTemplateSearch,
  kSimulatedSource,
  kGalacticBinary,
};

/// The part of a stream's address that a caller hands down.
struct RandomKey {
  std::uint64_t seed = 0;
  std::uint64_t iteration = 0;
};

/// A stream of Philox 4x64-10 (Salmon et al. 2011). What it gives depends on its address alone, so
/// work can be done in any order on any thread.
class Random {
 public:
  Random() = default;
  /// `item` is the particle, chunk or detector that the stream belongs to.
  Random(RandomKey key, Purpose purpose, std::uint64_t item = 0)
      : key_{key.seed, static_cast<std::uint64_t>(purpose)}, counter_{0, item, key.iteration, 0} {}

  std::uint64_t bits() {
    if (unused_ == 0) refill();
    return block_[block_.size() - unused_--];
  }

  /// Uniform on the open interval (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  /// Uniform on 0 ... count - 1.
  size_t below(size_t count) { return bits() % count; }

  /// Standard normal. `fill_normal` is several times faster for each value.
  double normal();
  void fill_normal(Span<double> values);

  /// Gamma-distributed with unit scale.
  double gamma(double shape);

 private:
  void refill();

  std::array<std::uint64_t, 2> key_{};
  std::array<std::uint64_t, 4> counter_{};
  std::array<std::uint64_t, 4> block_{};
  size_t unused_ = 0;
};

}  // namespace knell
