#pragma once

#include "lib/postmerger/survey.hpp"
#include "lib/postmerger/walker.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::postmerger {

/// The post-merger model's own moves. The amplitudes and phases are integrated out, which removes
/// the funnel between a hidden oscillator and a loud one. The shapes move by Gaussian mixtures
/// fitted to the particles: one for each oscillator, one for a merger time, and one for all
/// together.
class Moves final : public sampler::ModelMoves {
 public:
  static bool applies_to(Span<const Prior> priors);
  /// Whether these moves mix well with no help from the flow.
  static bool suffice_for(Span<const Prior> priors);

  Moves(Arena& arena, const NetworkWeights& weights, size_t point_size,
        const sampler::Settings& settings, size_t worker_count);

  /// The priors must outlive this. `joint_prior` may be null.
  void initialise(Span<const Prior> priors, const JointPrior* joint_prior);

  [[nodiscard]] sampler::Pace pace() const override;
  void adapt(const sampler::TrainingSet& set, double inverse_temperature, RandomKey key,
             Executor& executor) override;
  std::uint64_t move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                     sampler::Jumps jumps, Executor& executor) override;
  void visit_state(StateVisitor visit) override;

 private:
  /// A mixture, and room for the points that it is fitted to.
  struct Proposal {
    Proposal(Arena& arena, size_t dimension, size_t components, size_t planted, size_t max_points)
        : mixture(arena, dimension, components, planted, max_points),
          points(arena.take_rows<double>(max_points, dimension)),
          weights(arena.take<double>(max_points)) {}

    sampler::GaussianMixture mixture;
    Rows<double> points;
    Span<double> weights;
  };

  struct Counts {
    std::uint64_t posterior_adaptations;
    std::uint64_t unreported_calls;  ///< A survey's, until the next move reports them.
  };

  void plant_modes(Rows<const double> points, RandomKey key, Executor& executor);
  void fit_oscillator(size_t oscillator, Rows<const double> points, Random& random);
  void fit_time(Rows<const double> points, Random& random);

  CollapsedModel model_;
  Proposal joint_;
  Span<Proposal> oscillators_;
  Span<Proposal> time_;  ///< One, or none if the merger time is known.
  Span<Walker> walkers_;
  Survey survey_;
  Span<Counts> counts_;
};

}  // namespace knell::postmerger
