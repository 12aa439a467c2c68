#pragma once

#include <cstdint>

#include "lib/base/result.hpp"
#include "lib/base/span.hpp"

namespace knell::sampler {

inline constexpr size_t kMaxDimension = 128;
inline constexpr size_t kMinParticles = 64;
inline constexpr size_t kMaxParticles = 1 << 16;
inline constexpr size_t kMaxEffectiveDraws = 1 << 20;

struct Settings {
  std::uint64_t seed = 1;
  /// The size of a generation, and of each batch of likelihood calls.
  size_t particles = 512;
  /// Sampling goes on until every parameter has this effective sample size.
  size_t effective_draws = 4096;
  /// A run that has not converged by then stops and says so.
  std::uint64_t max_likelihood_calls = 20'000'000;
  /// Whether to make flow-preconditioned moves. A model with moves of its own may not need them.
  bool use_flow = true;

  /// The most points that proposals are tuned on.
  [[nodiscard]] size_t training_points() const { return std::max<size_t>(4096, 8 * particles); }

  Status validate() const {
    const bool valid = particles >= kMinParticles && particles <= kMaxParticles &&
                       effective_draws > 0 && effective_draws <= kMaxEffectiveDraws &&
                       max_likelihood_calls > 0;
    if (!valid) return Error::kOutOfRange;
    return Ok{};
  }
};

}  // namespace knell::sampler
