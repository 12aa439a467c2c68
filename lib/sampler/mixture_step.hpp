#pragma once

#include <array>

#include "lib/sampler/gaussian_mixture.hpp"
#include "lib/sampler/model_moves.hpp"

namespace knell::sampler {

/// The most particles that a model moves side by side.
inline constexpr size_t kMaxGroupSize = 16;

/// A random stream for each of a group of consecutive particles, so that how particles are grouped
/// changes no bit.
class Streams {
 public:
  Streams(RandomKey key, Purpose purpose, size_t first, size_t count) : count_(count) {
    for (size_t i = 0; i < count; ++i) streams_[i] = Random(key, purpose, first + i);
  }
  Span<Random> span() { return {streams_.data(), count_}; }

 private:
  std::array<Random, kMaxGroupSize> streams_;
  size_t count_;
};

/// A step within the mixture's component at the particle, or an independent draw.
enum class Reach { kLocal, kJump };

/// One Metropolis step of a group of particles, with a mixture's proposal.
class MixtureStep {
 public:
  /// Replaces each point by its proposal.
  void propose(const GaussianMixture& mixture, Reach reach, Rows<double> points,
               Span<Random> streams);

  /// Decides, from the log of the target's density at the points and at their proposals. A state
  /// whose density is not finite is neither entered nor left.
  std::array<bool, kMaxGroupSize> decide(Span<const double> current, Span<const double> proposed,
                                         Span<Random> streams);

  /// Writes the weights of a jump that has been decided, from particle `first` on.
  void report(Jumps jumps, size_t first) const;

 private:
  size_t count_ = 0;
  /// ln q after `propose`, and ln(target / q) after `decide`.
  std::array<double, kMaxGroupSize> current_{};
  std::array<double, kMaxGroupSize> proposed_{};
};

}  // namespace knell::sampler
