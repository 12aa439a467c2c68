#pragma once

#include "lib/mbhb/flow_proposal.hpp"
#include "lib/mbhb/template_search.hpp"
#include "lib/sampler/report.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::inference {

/// A black-hole posterior from the flow alone: `effective_draws` independent, approximate draws,
/// and no evidence. The data must be within the flow's scope.
class MbhbFlowDraws {
 public:
  static constexpr size_t kDefaultDraws = 20000;

  /// The likelihood's block and the flow's arrays must outlive this.
  MbhbFlowDraws(Arena& arena, const mbhb::Likelihood& likelihood, const mbhb::TrainedFlow& flow,
                const sampler::Settings& settings, size_t worker_count);

  /// The first step finds the signal. Repeat until the phase is kFinished.
  void step(Executor& executor);

  [[nodiscard]] sampler::Progress progress() const;
  [[nodiscard]] sampler::Summary summary() const;

  /// Their ln L is the fast likelihood's.
  [[nodiscard]] Rows<const double> points() const { return points_.slice(0, state_[0].draw_count); }
  [[nodiscard]] Span<const double> log_likelihoods() const {
    return log_likelihoods_.first(state_[0].draw_count);
  }
  [[nodiscard]] double search_snr() const { return state_[0].search_snr; }
  [[nodiscard]] const mbhb::FastLikelihood& likelihood() const { return fast_; }

  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const;

 private:
  struct State {
    sampler::Phase phase = sampler::Phase::kPrior;
    std::uint64_t calls = 0;
    std::uint64_t draw_count = 0;
    double search_snr = 0;
  };

  std::uint64_t seed_;
  Span<State> state_;
  mbhb::TemplateSearch search_;
  mbhb::FastLikelihood fast_;
  mbhb::FlowProposal proposal_;
  Rows<double> points_;
  Span<double> log_likelihoods_;
};

}  // namespace knell::inference
