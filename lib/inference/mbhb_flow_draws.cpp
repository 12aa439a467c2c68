#include "lib/inference/mbhb_flow_draws.hpp"

namespace knell::inference {

using sampler::Phase;

MbhbFlowDraws::MbhbFlowDraws(Arena& arena, const mbhb::Likelihood& likelihood,
                             const mbhb::TrainedFlow& flow, const sampler::Settings& settings,
                             size_t worker_count)
    : seed_(settings.seed),
      state_(arena.take<State>(1)),
      search_(arena, likelihood, flow.scope.priors, worker_count),
      fast_(arena, likelihood),
      proposal_(arena, likelihood, flow, worker_count),
      points_(arena.take_rows<double>(settings.effective_draws, mbhb::kParameterCount)),
      log_likelihoods_(arena.take<double>(settings.effective_draws)) {}

// A start that succeeds has shown that enough draws fall inside the prior, so the steps end.
void MbhbFlowDraws::step(Executor& executor) {
  State& state = state_[0];
  if (state.phase == Phase::kPrior) {
    const mbhb::TemplateSearch::Candidate best = search_.run({seed_, 0}, executor)[0];
    state.search_snr = std::sqrt(best.match.snr_squared);
    const bool has_answer =
        proposal_.start(search_.as_seen(best), state.search_snr, fast_, {seed_, 0}, executor);
    state.phase = has_answer ? Phase::kPosterior : Phase::kFinished;
    return;
  }
  state.draw_count += proposal_.draw(fast_, {seed_, 1}, state.calls++,
                                     points_.slice(state.draw_count, points_.count()),
                                     log_likelihoods_.subspan(state.draw_count), executor);
  if (state.draw_count == points_.count()) state.phase = Phase::kFinished;
}

sampler::Progress MbhbFlowDraws::progress() const {
  const State& state = state_[0];
  const auto drawn = static_cast<double>(state.draw_count);
  const double share = drawn / static_cast<double>(points_.count());
  return {state.phase, 1, drawn, state.phase == Phase::kFinished ? 1 : share, state.draw_count};
}

sampler::Summary MbhbFlowDraws::summary() const {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  const std::uint64_t count = state_[0].draw_count;
  return {.verdict = count > 0 ? sampler::Verdict::kApproximate : sampler::Verdict::kFlowFailed,
          .log_evidence = kNone,
          .log_evidence_error = kNone,
          .annealing_log_evidence = kNone,
          .effective_draws = static_cast<double>(count),
          .jump_acceptance = kNone,
          .draw_count = count,
          .likelihood_calls = count};
}

bool MbhbFlowDraws::has_sound_state() const {
  const State& state = state_[0];
  return state.phase <= Phase::kFinished && state.draw_count <= points_.count() &&
         fast_.has_sound_state();
}

void MbhbFlowDraws::visit_state(StateVisitor visit) {
  visit("flow_draws.state", bytes_of(state_));
  visit("flow_draws.points", bytes_of(points_.flat()));
  visit("flow_draws.log_likelihoods", bytes_of(log_likelihoods_));
  proposal_.visit_state(visit);
  fast_.visit_state(visit);
}

}  // namespace knell::inference
