#pragma once

#include "lib/postmerger/walker.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::postmerger {

/// The post-merger model's own moves. The amplitudes and phases are integrated out, which removes
/// the funnel between a hidden oscillator and a loud one. The shapes move by Gaussian mixtures
/// fitted to the particles: one for each oscillator, and one for all together.
class Moves final : public sampler::ModelMoves {
 public:
  static bool applies_to(Span<const Prior> priors);
  /// Whether these moves mix well with no help from the flow.
  static bool suffice_for(Span<const Prior> priors);

  Moves(Arena& arena, const NetworkWeights& weights, size_t oscillator_count,
        const sampler::Settings& settings, size_t worker_count);

  /// `priors` must outlive this.
  void initialise(Span<const Prior> priors);

  void adapt(Rows<const double> points, Span<const double> weights, RandomKey key,
             Executor& executor) override;
  std::uint64_t move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                     sampler::Jumps jumps, Executor& executor) override;
  void visit_state(StateVisitor visit) override;

 private:
  CollapsedModel model_;
  sampler::GaussianMixture joint_mixture_;
  Span<sampler::GaussianMixture> oscillator_mixtures_;
  Rows<double> joint_points_;
  Span<Rows<double>> oscillator_points_;
  Span<Walker> walkers_;
};

}  // namespace knell::postmerger
