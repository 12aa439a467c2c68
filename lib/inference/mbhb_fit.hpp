#pragma once

#include "lib/mbhb/likelihood.hpp"
#include "lib/sampler/sampler.hpp"

namespace knell::mbhb {
class Moves;
struct TrainedFlow;
}  // namespace knell::mbhb

namespace knell::inference {

/// A whole black-hole analysis: the blind search and the model's moves, joined to the sampler.
/// There is a prior for each mbhb::Parameter.
class MbhbFit {
 public:
  /// The prior as the fit uses it, with a normal cut to the parameter's range. kOutOfRange if
  /// another kind reaches beyond that range, or an angle's prior is wider than a turn.
  static Result<Prior> admit(mbhb::Parameter parameter, Prior prior);

  static sampler::Settings default_settings();

  static size_t workspace_size(const mbhb::Likelihood& likelihood, Span<const Prior> priors,
                               const sampler::Settings& settings, size_t worker_count,
                               const mbhb::TrainedFlow* flow = nullptr);

  /// The likelihood's block and `arena`'s must outlive the result, and so must the arrays of any
  /// `flow` to start from. The priors and the data must then be within its scope.
  static Result<MbhbFit> create(const mbhb::Likelihood& likelihood, Span<const Prior> priors,
                                const sampler::Settings& settings, size_t worker_count,
                                Arena& arena, const mbhb::TrainedFlow* flow = nullptr);

  /// The first step is the blind search. Repeat until the phase is kFinished.
  Result<sampler::Progress> step(Executor& executor);

  sampler::Sampler& sampler() { return sampler_; }
  [[nodiscard]] const sampler::Sampler& sampler() const { return sampler_; }

  /// Writes `Summary::draw_count` draws of equal weight. Their ln L is the fast likelihood's.
  Status draws(Rows<double> values, Span<double> log_likelihood, Span<double> log_prior,
               Executor& executor) const;

  struct Diagnostics {
    double search_snr;
    std::uint64_t node_count;
    double fast_likelihood_error;
    bool started_from_flow;
  };
  [[nodiscard]] Diagnostics diagnostics() const;

 private:
  struct Parts;

  MbhbFit(const sampler::Sampler& sampler, const Parts& parts);

  sampler::Sampler sampler_;
  Span<const Prior> priors_;
  Span<double> log_likelihoods_;
  const mbhb::Moves* moves_;
};

}  // namespace knell::inference
