#include "lib/inference/postmerger_fit.hpp"

#include "lib/postmerger/moves.hpp"

namespace knell::inference {
namespace {

Status validate(Span<const Prior> priors, const sampler::Settings& settings) {
  if (!postmerger::is_point_size(priors.size())) return Error::kSizeMismatch;
  for (const Prior& prior : priors) KNELL_TRY(prior.validate());
  return settings.validate();
}

}  // namespace

/// All that a fit takes from its arena, but for the sampler.
struct PostmergerFit::Parts {
  Parts(Arena& arena, const postmerger::Likelihood& likelihood, Span<const Prior> source_priors,
        const sampler::Settings& settings, size_t worker_count)
      : priors(arena.take<Prior>(source_priors.size())),
        log_likelihoods(arena.take<double>(settings.particles)),
        likelihood_scratch(
            arena.take_uninitialised<std::byte>(likelihood.scratch_size(worker_count))) {
    moves = arena.take_each(postmerger::Moves::applies_to(source_priors) ? 1 : 0, [&] {
      return postmerger::Moves(arena, likelihood.weights(), source_priors.size(), settings,
                               worker_count);
    });
  }

  Span<Prior> priors;
  Span<double> log_likelihoods;
  Span<std::byte> likelihood_scratch;
  Span<postmerger::Moves> moves;  ///< One, or none if the priors rule them out.
};

PostmergerFit::PostmergerFit(const postmerger::Likelihood& likelihood,
                             const sampler::Sampler& sampler, const Parts& parts,
                             const postmerger::JointPrior* joint_prior)
    : likelihood_(likelihood),
      sampler_(sampler),
      priors_(parts.priors),
      joint_prior_(joint_prior),
      log_likelihoods_(parts.log_likelihoods),
      likelihood_scratch_(parts.likelihood_scratch) {}

sampler::Settings PostmergerFit::default_settings(Span<const Prior> priors) {
  sampler::Settings settings;
  settings.particles = 1024;
  settings.effective_draws = 3000;
  settings.max_likelihood_calls = 50'000'000;
  settings.use_flow = !validate(priors, settings).ok() || !postmerger::Moves::suffice_for(priors);
  return settings;
}

size_t PostmergerFit::workspace_size(const postmerger::Likelihood& likelihood,
                                     Span<const Prior> priors, const sampler::Settings& settings,
                                     size_t worker_count,
                                     const postmerger::JointPrior* /*joint_prior*/) {
  if (!validate(priors, settings).ok()) return 0;
  const auto take_parts = [&](Arena& arena) {
    return Parts(arena, likelihood, priors, settings, worker_count);
  };
  return Arena::measure(take_parts) +
         sampler::Sampler::workspace_size(priors, settings, worker_count);
}

Result<PostmergerFit> PostmergerFit::create(const postmerger::Likelihood& likelihood,
                                            Span<const Prior> priors,
                                            const sampler::Settings& settings, size_t worker_count,
                                            Arena& arena,
                                            const postmerger::JointPrior* joint_prior) {
  KNELL_TRY(validate(priors, settings));
  if (joint_prior != nullptr && joint_prior->is_independent()) joint_prior = nullptr;
  const Parts parts(arena, likelihood, priors, settings, worker_count);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  copy(priors, parts.priors);
  postmerger::Moves* moves = parts.moves.empty() ? nullptr : parts.moves.data();
  if (moves != nullptr) moves->initialise(parts.priors, joint_prior);
  const auto sampler = sampler::Sampler::create(priors, settings, worker_count, arena, moves);
  KNELL_TRY(sampler);
  return PostmergerFit(likelihood, *sampler, parts, joint_prior);
}

Result<sampler::Progress> PostmergerFit::step(Executor& executor) {
  const Rows<const double> points = sampler_.ask();
  const Span<double> values = log_likelihoods_.first(points.count());
  KNELL_TRY(likelihood_.evaluate(points, values, executor, Arena(likelihood_scratch_)));
  if (joint_prior_ != nullptr) joint_prior_->add_log_ratios(points, 1, values, executor);
  return sampler_.tell(values, executor);
}

Status PostmergerFit::draws(Rows<double> values, Span<double> log_likelihood,
                            Span<double> log_prior, Span<double> spectral_peak_hz,
                            Executor& executor) const {
  KNELL_TRY(sampler_.draws(values, log_likelihood));
  if (log_prior.size() != values.count()) return Error::kSizeMismatch;
  log_prior_densities(priors_, values, log_prior, executor);
  if (joint_prior_ != nullptr) joint_prior_->add_log_ratios(values, 1, log_prior, executor);
  // The moves' own values differ from the likelihood's in their last digits.
  const Arena scratch(likelihood_scratch_);
  KNELL_TRY(likelihood_.evaluate(values, log_likelihood, executor, scratch));
  return likelihood_.spectral_peaks(values, spectral_peak_hz, executor, scratch);
}

}  // namespace knell::inference
