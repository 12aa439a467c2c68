#pragma once

#include "lib/postmerger/joint_prior.hpp"
#include "lib/postmerger/likelihood.hpp"
#include "lib/sampler/sampler.hpp"

namespace knell::inference {

/// A whole post-merger analysis: the likelihood and the model's moves, joined to the sampler.
/// There are five priors for each oscillator, in the order of postmerger::Field, and perhaps
/// one more for the merger time.
class PostmergerFit {
 public:
  static sampler::Settings default_settings(Span<const Prior> priors);

  static size_t workspace_size(const postmerger::Likelihood& likelihood, Span<const Prior> priors,
                               const sampler::Settings& settings, size_t worker_count,
                               const postmerger::JointPrior* joint_prior = nullptr);

  /// The likelihood's block, `arena`'s and any joint prior must outlive the result. With one, the
  /// sampler's own log-likelihoods include its ratio to `priors`.
  static Result<PostmergerFit> create(const postmerger::Likelihood& likelihood,
                                      Span<const Prior> priors, const sampler::Settings& settings,
                                      size_t worker_count, Arena& arena,
                                      const postmerger::JointPrior* joint_prior = nullptr);

  /// Takes some tens of milliseconds. Repeat it until the phase is kFinished.
  Result<sampler::Progress> step(Executor& executor);

  sampler::Sampler& sampler() { return sampler_; }
  [[nodiscard]] const sampler::Sampler& sampler() const { return sampler_; }

  /// Null if the priors are independent.
  [[nodiscard]] const postmerger::JointPrior* joint_prior() const { return joint_prior_; }

  /// Writes `Summary::draw_count` draws of equal weight, with what is derived from each.
  Status draws(Rows<double> values, Span<double> log_likelihood, Span<double> log_prior,
               Span<double> spectral_peak_hz, Executor& executor) const;

 private:
  struct Parts;

  PostmergerFit(const postmerger::Likelihood& likelihood, const sampler::Sampler& sampler,
                const Parts& parts, const postmerger::JointPrior* joint_prior);

  postmerger::Likelihood likelihood_;
  sampler::Sampler sampler_;
  Span<const Prior> priors_;
  const postmerger::JointPrior* joint_prior_;
  Span<double> log_likelihoods_;
  Span<std::byte> likelihood_scratch_;
};

}  // namespace knell::inference
