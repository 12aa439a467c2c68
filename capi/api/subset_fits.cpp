#include "capi/api/subset_fits.hpp"

#include "lib/postmerger/hypotheses.hpp"

namespace knell::capi {
namespace {

using inference::PostmergerFit;
using postmerger::Basis;
using postmerger::Subset;
using postmerger::SubsetEvidence;
using sampler::Phase;
using sampler::Verdict;

static_assert(KNELL_BASIS_LIMIT == static_cast<int>(Basis::kLimit) &&
              KNELL_BASIS_CONFLICT == static_cast<int>(Basis::kConflict));

Vector<Prior> priors_of(Span<const Prior> all, Subset subset) {
  Vector<Prior> priors(all.size());
  priors.resize(postmerger::copy_subset(all, subset, absl::MakeSpan(priors)).size());
  return priors;
}

/// Those of a case that has these oscillators alone.
sampler::Settings settings_for(Span<const Prior> priors, sampler::Settings whole, bool wants_flow) {
  whole.use_flow = wants_flow || PostmergerFit::default_settings(priors).use_flow;
  return whole;
}

std::optional<InspiralForFit> joined_to(const std::shared_ptr<const Inspiral>& inspiral,
                                        Span<const Prior> all, Subset subset) {
  if (!inspiral) return std::nullopt;
  return InspiralForFit({inspiral, all, subset});
}

knell_hypothesis to_c(const postmerger::Hypothesis& hypothesis, int64_t basis = KNELL_BASIS_SUM) {
  return {.log_bayes_factor = hypothesis.log_bayes_factor,
          .log_bayes_factor_error = hypothesis.log_error,
          .log_bayes_factor_limit = hypothesis.log_limit,
          .probability = hypothesis.probability,
          .probability_error = hypothesis.probability_error,
          .detectable_probability = hypothesis.detectable_probability,
          .basis = basis};
}

}  // namespace

SubsetFits::Fit::Fit(const SubsetFits& owner, Subset of)
    : subset(of),
      priors(priors_of(owner.setup_.priors, of)),
      settings(settings_for(priors, owner.setup_.settings, owner.wants_flow_)),
      joined(joined_to(owner.inspiral_, owner.setup_.priors, of)),
      block(PostmergerFit::workspace_size(owner.likelihood_, priors, settings,
                                          owner.setup_.executor->worker_count())),
      arena(block.arena()),
      fit(value_of(PostmergerFit::create(owner.likelihood_, priors, settings,
                                         owner.setup_.executor->worker_count(), arena,
                                         joined ? &joined->prior : nullptr))) {}

SubsetFits::SubsetFits(const postmerger::Likelihood& likelihood, const SamplerSetup& setup,
                       const PostmergerFit& whole, bool wants_flow,
                       std::shared_ptr<const Inspiral> inspiral)
    : likelihood_(likelihood),
      setup_(setup),
      whole_(whole),
      wants_flow_(wants_flow),
      inspiral_(std::move(inspiral)),
      state_{SubsetEvidence(setup.priors.size() / postmerger::kFieldCount)} {}

Subset SubsetFits::all() const {
  return postmerger::all_of(setup_.priors.size() / postmerger::kFieldCount);
}

bool SubsetFits::whole_has_converged() const {
  const Result<sampler::Summary> summary = whole_.sampler().summary();
  return summary.ok() && summary->verdict == Verdict::kConverged;
}

bool SubsetFits::is_under_way() const {
  return enabled_ && whole_has_converged() && state_.evidence.next_to_fit() != 0;
}

void SubsetFits::add(Subset subset, const PostmergerFit& fit) {
  SubsetEvidence& evidence = state_.evidence;
  const sampler::Summary summary = value_of(fit.sampler().summary());
  if (summary.verdict != Verdict::kConverged) return evidence.add_failure(subset);

  const Vector<Prior> priors = priors_of(setup_.priors, subset);
  Vector<double> storage(summary.draw_count * priors.size());
  Vector<double> log_likelihoods(summary.draw_count);
  const Rows<double> points(storage.data(), summary.draw_count, priors.size());
  value_of(fit.sampler().draws(points, absl::MakeSpan(log_likelihoods)));
  Executor& executor = *setup_.executor;
  const postmerger::JointPrior* joint = fit.joint_prior();
  if (joint != nullptr) {
    joint->add_log_ratios(points, -1, absl::MakeSpan(log_likelihoods), executor);
  }

  const sampler::Settings& settings = setup_.settings;
  const postmerger::ChainDraws draws = {points, log_likelihoods, settings.particles,
                                        settings.effective_draws, summary.effective_draws};
  const Block scratch(subset_ratios_scratch_size(likelihood_, draws, executor.worker_count()));
  postmerger::PerSubset<postmerger::SubsetRatio> ratios;
  value_of(find_subset_ratios(likelihood_, priors, draws, settings.seed, executor, scratch.arena(),
                              ratios));
  if (joint != nullptr) joint->correct(subset, ratios);
  evidence.add_fit(subset, summary.log_evidence, summary.log_evidence_error, ratios);
}

void SubsetFits::step() {
  const Subset next = state_.evidence.next_to_fit();
  if (next == all()) return add(next, whole_);
  // A checkpoint may have been loaded since the last step.
  if (!in_flight_ || in_flight_->subset != next) in_flight_.emplace(*this, next);
  PostmergerFit& fit = in_flight_->fit;
  if (fit.sampler().progress().phase != Phase::kFinished) {
    const Result<sampler::Progress> stepped = fit.step(*setup_.executor);
    if (stepped.ok()) return;
    // A joint prior may leave a subset that lacks `peak` nowhere to be.
    if (stepped.error() != Error::kNoFiniteLikelihood) fail(stepped.error());
    state_.evidence.add_failure(next);
  } else {
    add(next, fit);
  }
  state_.likelihood_calls += fit.sampler().progress().likelihood_calls;
  in_flight_.reset();
}

sampler::Progress SubsetFits::progress() const {
  sampler::Progress progress = whole_.sampler().progress();
  progress.likelihood_calls += state_.likelihood_calls;
  if (!enabled_ || (progress.phase == Phase::kFinished && !is_under_way())) return progress;
  const Subset next = state_.evidence.next_to_fit();
  double next_fraction = next == all() ? progress.fraction_done : 0;
  if (in_flight_ && in_flight_->subset == next) {
    const sampler::Progress own = in_flight_->fit.sampler().progress();
    next_fraction = own.fraction_done;
    progress.likelihood_calls += own.likelihood_calls;
  }
  progress.fraction_done = state_.evidence.fraction_done(next_fraction);
  progress.phase = std::min(progress.phase, Phase::kPosterior);
  return progress;
}

sampler::Summary SubsetFits::summary() const {
  sampler::Summary summary = value_of(whole_.sampler().summary());
  summary.likelihood_calls += state_.likelihood_calls;
  return summary;
}

void SubsetFits::visit_state(StateVisitor visit) {
  if (enabled_) return visit("postmerger.subsets", bytes_of(Span<State>(&state_, 1)));
  // This may be the loading of a run that has not ended yet.
  const std::lock_guard lock(first_use_);
  state_.evidence = SubsetEvidence(state_.evidence.oscillator_count());
}

knell_hypothesis SubsetFits::hypothesis(int64_t kind, int64_t index) {
  const std::lock_guard lock(first_use_);
  if (progress().phase != Phase::kFinished) {
    throw Failure(KNELL_WRONG_STATE, "the sampler has not finished");
  }
  if (!whole_has_converged()) {
    throw Failure(KNELL_NOT_CONVERGED, "the fit did not converge, so it gives no evidence");
  }
  const SubsetEvidence& evidence = state_.evidence;
  const auto count = static_cast<int64_t>(evidence.oscillator_count());
  const std::array<int64_t, 3> last_indices = {all(), count, count - 1};
  require_within(kind, KNELL_HYPOTHESIS_SUBSET, KNELL_HYPOTHESIS_OSCILLATOR, "kind");
  require_within(index, 0, last_indices[kind], "index");
  if (evidence.next_to_fit() == all()) add(all(), whole_);

  if (kind == KNELL_HYPOTHESIS_COUNT) return to_c(weigh_count(evidence, index));
  if (kind == KNELL_HYPOTHESIS_OSCILLATOR) return to_c(weigh_oscillator(evidence, index));
  return to_c(weigh_subset(evidence, static_cast<Subset>(index)),
              static_cast<int64_t>(evidence.entries()[index].basis));
}

}  // namespace knell::capi
