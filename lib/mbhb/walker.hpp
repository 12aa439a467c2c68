#pragma once

#include "lib/mbhb/amplitude_prior.hpp"
#include "lib/mbhb/funnels.hpp"
#include "lib/sampler/mixture_step.hpp"

namespace knell::mbhb {

/// The likelihood and priors, as the model's moves see them.
struct CollapsedModel {
  View view;
  Span<const Bin> nodes;
  Chart chart;
  AmplitudePrior amplitude_prior;
  /// Where the priors reject many draws of the amplitudes, an update chooses among several.
  bool tries_many_amplitudes = false;

  /// Writes the values and the collapsed coordinates of at most kBundleSize points in normal
  /// coordinates. Fixed linear parameters get their stand-ins' values.
  void collapse(Rows<const double> normal, Span<Random> streams, Rows<double> points,
                Rows<double> coordinates) const;
};

/// Metropolis updates of at most kBundleSize particles. An update proposes new collapsed
/// coordinates, accepts them on the marginal likelihood, and redraws the amplitudes.
class Walker {
 public:
  Walker(const CollapsedModel& model, Span<Random> streams, double inverse_temperature)
      : model_(model), streams_(streams), inverse_temperature_(inverse_temperature) {}

  void load(Rows<const double> normal);

  /// Moves each particle to its row of `offered`, if the posterior is higher there than where
  /// it is, or it is nowhere yet. This is for placing particles, and is no Markov move.
  void offer(Rows<const double> offered);
  [[nodiscard]] bool is_placed(size_t i) const { return moved_[i]; }

  void update(const sampler::GaussianMixture& mixture, sampler::Reach reach);
  [[nodiscard]] const sampler::MixtureStep& last_step() const { return step_; }
  /// A jump that spends no likelihood outside the prior. It cannot serve the evidence.
  void jump_inside_prior(const sampler::GaussianMixture& mixture);
  /// Zooms about a funnel, or jumps to a sky image: steps to where the mixture may not have been.
  void explore_sky(const Funnels& funnels);

  /// Writes the particles that have moved.
  void store(sampler::Particles particles) const;

 private:
  struct State {
    std::array<double, kBundleSize * kCollapsedCount> coordinates{};
    std::array<double, kBundleSize * kParameterCount> points{};
    std::array<double, kBundleSize> log_likelihood{};
    std::array<double, kBundleSize> log_target{};
  };

  [[nodiscard]] size_t count() const { return streams_.size(); }
  [[nodiscard]] Rows<double> coordinates(State& state) const {
    return {state.coordinates.data(), count(), kCollapsedCount};
  }
  [[nodiscard]] Rows<double> points(State& state) const {
    return {state.points.data(), count(), kParameterCount};
  }

  void evaluate(State& state, bool keeps_amplitudes);
  void adopt(size_t i);

  const CollapsedModel& model_;
  Span<Random> streams_;
  double inverse_temperature_;
  State current_;
  State proposed_;
  sampler::MixtureStep step_;
  std::array<bool, kBundleSize> moved_{};
};

}  // namespace knell::mbhb
