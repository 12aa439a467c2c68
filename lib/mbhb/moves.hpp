#pragma once

#include "lib/mbhb/blind_search.hpp"
#include "lib/mbhb/flow_proposal.hpp"
#include "lib/mbhb/walker.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::mbhb {

/// The black-hole model's own moves. The four linear parameters are integrated out, and the rest
/// move by a Gaussian mixture that starts from the blind search's modes.
///
/// Where a signal stands out, the particles start at a trained flow's draws, or else at those
/// modes. Otherwise they anneal from the prior, and the fast likelihood needs many more nodes.
class Moves final : public sampler::ModelMoves {
 public:
  /// `flow` may be null.
  Moves(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
        const sampler::Settings& settings, size_t worker_count, const TrainedFlow* flow);

  /// `priors` must outlive this.
  void initialise(Span<const Prior> priors);

  [[nodiscard]] sampler::Pace pace() const override;
  bool start_at_posterior(sampler::Particles particles, RandomKey key, Executor& executor) override;
  void adapt(const sampler::TrainingSet& set, double inverse_temperature, RandomKey key,
             Executor& executor) override;
  std::uint64_t move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                     sampler::Jumps jumps, Executor& executor) override;
  void visit_state(StateVisitor visit) override;
  [[nodiscard]] bool has_sound_state() const override {
    return signal_[0].funnels.has_sound_state() && fast_.has_sound_state();
  }

  /// The likelihood that the moves sample.
  [[nodiscard]] const FastLikelihood& likelihood() const { return fast_; }
  [[nodiscard]] double search_snr() const { return signal_[0].snr; }
  [[nodiscard]] bool started_from_flow() const { return signal_[0].started_from_flow != 0; }

 private:
  struct Signal {
    double snr = 0;
    Chart::Anchor anchor;
    Funnels funnels;
    std::uint64_t started_from_flow = 0;
  };

  [[nodiscard]] CollapsedModel model() const;
  void adopt(const BlindSearch::Findings& findings);
  bool start_from_flow(const Point& matched, double matched_snr, sampler::Particles particles,
                       RandomKey key, Executor& executor);
  bool place_particles(Span<const sampler::Mode> modes, sampler::Particles particles, RandomKey key,
                       Executor& executor);
  [[nodiscard]] Rows<const double> choose_anchors(Rows<const double> normal);

  Observatory observatory_;
  int jumps_in_noise_;
  Span<const Prior> priors_;
  Span<Signal> signal_;
  FastLikelihood fast_;
  BlindSearch search_;
  Span<FlowProposal> flow_;  ///< One or none.
  Rows<double> flow_points_;
  Span<double> flow_log_likelihoods_;
  sampler::GaussianMixture mixture_;
  Rows<double> coordinates_;
  Span<double> weights_;
  Rows<double> anchors_;
  Span<bool> is_placed_;
};

}  // namespace knell::mbhb
