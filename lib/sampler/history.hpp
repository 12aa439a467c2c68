#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/state.hpp"
#include "lib/sampler/model_moves.hpp"

namespace knell::sampler {

/// A rung of the tempering ladder: the distribution prior L^beta / Z.
struct Temperature {
  double beta = 0;
  double log_evidence = 0;
};

/// Past generations, for persistent reweighting (Karamanis and Seljak, arXiv:2407.20722).
///
/// Together they are a sample of the mixture of their distributions, so at a new beta a particle
/// weighs w = L^beta / mean_t(L^beta_t / Z_t), and Z(beta) is the mean of w. Only the latest
/// generations are kept: older ones weigh next to nothing, and memory stays bounded.
class History {
 public:
  static constexpr size_t kWindow = 12;

  History(Arena& arena, size_t particles, size_t dimension);

  /// The log-likelihoods must be finite.
  void add(const Particles& generation, Temperature temperature);

  /// Finds the largest beta, up to 1, at which the weights keep `effective_size`, and leaves
  /// `weights()` at it.
  Temperature reweight(double effective_size);

  [[nodiscard]] size_t generations() const { return generations_[0]; }
  [[nodiscard]] Rows<const double> points() const { return points_.slice(0, size()); }
  [[nodiscard]] Span<const double> log_likelihoods() const {
    return log_likelihoods_.first(size());
  }
  [[nodiscard]] Span<const double> weights() const { return weights_.first(size()); }

  void visit_state(StateVisitor visit);

 private:
  [[nodiscard]] size_t kept() const { return std::min(generations(), kWindow); }
  [[nodiscard]] size_t size() const { return kept() * particles_; }
  void compute_log_mixture();
  /// Sets the weights, and returns ln Z(beta).
  double weigh(double beta);

  size_t particles_;
  Span<std::uint64_t> generations_;
  Span<Temperature> temperatures_;
  Rows<double> points_;
  Span<double> log_likelihoods_;
  Span<double> log_mixture_;
  Span<double> weights_;
};

}  // namespace knell::sampler
