#include "lib/sampler/sampler.hpp"

#include <cmath>

#include "lib/sampler/convergence.hpp"
#include "lib/sampler/resampling.hpp"

namespace knell::sampler {
namespace {

/// bilby passes the most negative double for -inf.
constexpr double kLowestLogLikelihood = -1e300;

/// The search for points of nonzero likelihood ends after this many prior draws.
constexpr std::uint64_t kMaxPriorDraws = 1 << 18;
constexpr std::uint64_t kMinFinitePriorDraws = 8;

constexpr size_t kMinSnapshots = 6;
constexpr size_t kMinJumpSnapshots = 8;
constexpr size_t kJumpSnapshots = 64;

/// Chains that drift by more standard errors than this are still burning in.
constexpr double kMaxDrift = 4;
constexpr double kMaxEvidenceDrift = 3;
constexpr double kMaxEvidenceError = 0.15;

/// Annealing estimates Z almost without bias, so by Markov's inequality it seldom exceeds the
/// truth by this much in ln Z.
constexpr double kMaxEvidenceExcess = 3;

Pace flow_pace(size_t dimension) {
  return {
      .effective_generations = 2,
      .mixed_correlation = 0.25,
      .max_generation_steps = 8 + 4 * dimension,
      .burn_in_steps = 4,
      .first_adaptation_step = 4,
      .adaptation_growth = 1.5,
      .steps_to_forget_training = 2,
      .proposal_worth = 30,
      .max_adaptation_gap = 2,
      .wait_after_drift = 2,
  };
}

/// Where few jumps are accepted, narrow modes may still be turning up, which the scatter between
/// chains does not show. How much has turned up since the annealing is then the better guide.
double honest_error(const Evidence& evidence, double annealing_log_evidence) {
  constexpr double kLeastTrustedAcceptance = 0.1;
  if (evidence.jump_acceptance >= kLeastTrustedAcceptance || std::isnan(annealing_log_evidence)) {
    return evidence.log_error;
  }
  const double doubt = std::min(1.0, std::abs(evidence.log_value - annealing_log_evidence) / 2);
  return std::sqrt(math::square(evidence.log_error) + math::square(doubt));
}

size_t snapshot_capacity(const Settings& settings) {
  const size_t needed = divide_rounding_up(4 * settings.effective_draws, settings.particles);
  return round_up(std::max(needed, 2 * kMinSnapshots), 2);
}

Particles take_particles(Arena& arena, size_t count, size_t dimension) {
  return {arena.take_rows<double>(count, dimension), arena.take<double>(count)};
}

}  // namespace

Sampler::Sampler(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count)
    : settings_(settings),
      worker_count_(worker_count),
      priors_(arena.take<Prior>(dimension)),
      state_(arena.take<State>(1)),
      particles_(take_particles(arena, settings.particles, dimension)),
      generation_start_(take_particles(arena, settings.particles, dimension)),
      batch_(arena.take_rows<double>(settings.particles, dimension)),
      history_(arena, settings.particles, dimension),
      draws_(arena, snapshot_capacity(settings), settings.particles, dimension + 1),
      jump_trace_(arena, kJumpSnapshots, settings.particles, kJumpColumnCount),
      journal_(arena),
      training_set_(arena, settings.training_points(), dimension),
      jumps_{arena.take<double>(settings.particles), arena.take<double>(settings.particles)},
      told_(arena.take<double>(settings.particles)),
      picks_(arena.take<std::uint32_t>(settings.particles)),
      evidence_scratch_(
          arena.take<double>(kJumpSnapshots * settings.particles * kJumpColumnCount)) {
  if (settings.use_flow) flow_moves_.emplace(arena, dimension, settings, worker_count);
}

size_t Sampler::workspace_size(Span<const Prior> priors, const Settings& settings,
                               size_t worker_count) {
  if (!settings.validate().ok() || priors.empty() || priors.size() > kMaxDimension) return 0;
  return Arena::measure(
      [&](Arena& arena) { return Sampler(arena, priors.size(), settings, worker_count); });
}

Result<Sampler> Sampler::create(Span<const Prior> priors, const Settings& settings,
                                size_t worker_count, Arena& arena, ModelMoves* moves) {
  KNELL_TRY(settings.validate());
  if (priors.empty() || priors.size() > kMaxDimension) return Error::kOutOfRange;
  if (worker_count == 0 || (!settings.use_flow && moves == nullptr)) return Error::kInvalidArgument;
  for (const Prior& prior : priors) KNELL_TRY(prior.validate());

  Sampler sampler(arena, priors.size(), settings, worker_count);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  copy(priors, sampler.priors_);
  sampler.model_moves_ = moves;
  sampler.pace_ = moves != nullptr ? moves->pace() : flow_pace(priors.size());
  if (sampler.flow_moves_) sampler.flow_moves_->initialise(priors, settings.seed);
  sampler.draw_from_prior();
  return sampler;
}

Rows<const double> Sampler::ask() const {
  const Phase phase = state().phase;
  const bool has_batch = phase == Phase::kPrior || (phase != Phase::kFinished && flow_moves_);
  return batch_.slice(0, has_batch ? batch_.count() : 0);
}

Result<Progress> Sampler::tell(Span<const double> log_likelihoods, Executor& executor) {
  if (state().phase == Phase::kFinished) return Error::kWrongState;
  if (log_likelihoods.size() != ask().count()) return Error::kSizeMismatch;
  if (executor.worker_count() > worker_count_) return Error::kWorkspaceTooSmall;
  for (size_t i = 0; i < log_likelihoods.size(); ++i) {
    if (!(log_likelihoods[i] < math::kInfinity)) return Error::kInvalidLikelihood;
    told_[i] = log_likelihoods[i] > kLowestLogLikelihood ? log_likelihoods[i] : -math::kInfinity;
  }
  state().summary.likelihood_calls += log_likelihoods.size();

  if (state().step == 0 && model_moves_ != nullptr &&
      model_moves_->start_at_posterior(particles_, key(), executor)) {
    skip_annealing(executor);
  } else if (state().phase == Phase::kPrior) {
    KNELL_TRY(collect_prior_draws(executor));
  } else {
    move_particles(executor);
    if (state().phase == Phase::kPosterior) {
      continue_posterior(executor);
    } else if (generation_is_mixed()) {
      start_generation(executor);
    }
  }
  const bool out_of_calls = state().summary.likelihood_calls >= settings_.max_likelihood_calls;
  if (out_of_calls && state().phase != Phase::kFinished) finish(Verdict::kCallLimit);
  journal_.record(progress(), particles_.log_likelihoods, told_);
  ++state().step;
  prepare_batch(executor);
  return progress();
}

void Sampler::prepare_batch(Executor& executor) {
  if (state().phase == Phase::kPrior) {
    draw_from_prior();
  } else if (state().phase != Phase::kFinished && flow_moves_) {
    // At the posterior every other step is a jump, for the evidence and to pass between modes.
    const bool force_jump = state().phase == Phase::kPosterior && state().step % 2 == 0;
    flow_moves_->propose(particles_, state().temperature.beta, force_jump, key(), executor);
    from_normal(priors_, flow_moves_->proposed(), batch_);
  }
}

// Until the first generation is complete, generation_start_ holds the draws that await values.
void Sampler::draw_from_prior() {
  Random(key(), Purpose::kPriorDraw).fill_normal(generation_start_.points.flat());
  from_normal(priors_, generation_start_.points, batch_);
}

// The first generation samples the prior where L > 0, so its evidence is that region's mass.
Status Sampler::collect_prior_draws(Executor& executor) {
  std::uint64_t& found = state().finite_prior_draws;
  const auto place = [&](size_t slot, Span<const double> point, double log_likelihood) {
    copy(point, particles_.points[slot]);
    particles_.log_likelihoods[slot] = log_likelihood;
  };
  for (size_t i = 0; i < told_.size(); ++i) {
    if (told_[i] == -math::kInfinity) continue;
    if (found < settings_.particles) place(found, generation_start_.points[i], told_[i]);
    ++found;
  }
  const std::uint64_t tried = state().summary.likelihood_calls;
  if (found < settings_.particles) {
    if (tried < std::min(kMaxPriorDraws, settings_.max_likelihood_calls)) return Ok{};
    if (found < kMinFinitePriorDraws) return Error::kNoFiniteLikelihood;
    for (size_t i = found; i < settings_.particles; ++i) {
      place(i, particles_.points[i % found], particles_.log_likelihoods[i % found]);
    }
  }
  state().temperature = {0, math::log(static_cast<double>(found) / static_cast<double>(tried))};
  start_generation(executor);
  return Ok{};
}

void Sampler::skip_annealing(Executor& executor) {
  state().phase = Phase::kPosterior;
  state().temperature = {1, std::numeric_limits<double>::quiet_NaN()};
  state().next_adaptation_step = pace_.first_adaptation_step;
  record_draws();
  training_set_.select_snapshots(draws_.rows(), draws_.chains());
  adapt_moves(executor);
  draws_.clear();
}

void Sampler::start_generation(Executor& executor) {
  history_.add(particles_, state().temperature);
  const double generations =
      std::min(pace_.effective_generations, 0.6 * static_cast<double>(history_.generations()));
  state().temperature = history_.reweight(generations * static_cast<double>(settings_.particles));
  if (state().first_beta == 0) state().first_beta = state().temperature.beta;
  state().phase = state().temperature.beta < 1 ? Phase::kAnnealing : Phase::kPosterior;
  state().next_adaptation_step = pace_.first_adaptation_step;

  training_set_.select_weighted(history_.points(), history_.log_likelihoods(), history_.weights(),
                                key());
  adapt_moves(executor);

  resample(history_.weights(), Random(key(), Purpose::kResampling).uniform(), picks_);
  for (size_t i = 0; i < picks_.size(); ++i) {
    copy(history_.points()[picks_[i]], particles_.points[i]);
    particles_.log_likelihoods[i] = history_.log_likelihoods()[picks_[i]];
  }
  copy(particles_.points.flat(), generation_start_.points.flat());
  copy(particles_.log_likelihoods, generation_start_.log_likelihoods);
}

void Sampler::adapt_moves(Executor& executor) {
  if (flow_moves_) flow_moves_->adapt(training_set_, key(), executor);
  if (model_moves_ != nullptr) {
    // Early in the burn-in, every chain's discoveries count.
    if (2 * state().posterior_steps > pace_.burn_in_steps) training_set_.leave_out_held_out();
    model_moves_->adapt(training_set_, state().temperature.beta, key(), executor);
  }
  state().steps_since_adaptation = 0;
}

void Sampler::move_particles(Executor& executor) {
  const double beta = state().temperature.beta;
  if (flow_moves_ && flow_moves_->accept(told_, beta, key(), particles_, jumps_)) record_jumps();
  if (model_moves_ != nullptr) {
    state().summary.likelihood_calls +=
        model_moves_->move(particles_, beta, key(), jumps_, executor);
    record_jumps();
  }
  ++state().steps_since_adaptation;
}

// Training raises q at the states of the chains that it sees, which would bias the evidence. So
// only the held-out chains' states count.
void Sampler::record_jumps() {
  if (state().phase != Phase::kPosterior) return;
  if (state().steps_since_adaptation < pace_.steps_to_forget_training) return;
  const Rows<double> snapshot = jump_trace_.next();
  double counted = 0;
  for (size_t i = 0; i < snapshot.count(); ++i) {
    snapshot[i][kCurrentLogWeight] = jumps_.current_log_weights[i];
    snapshot[i][kProposedLogWeight] = jumps_.proposed_log_weights[i];
    snapshot[i][kStateShare] = flow::is_held_out(static_cast<std::uint32_t>(i)) ? 1 : 0;
    counted += snapshot[i][kStateShare];
  }
  for (size_t i = 0; i < snapshot.count(); ++i) {
    snapshot[i][kStateShare] *= static_cast<double>(snapshot.count()) / counted;
  }
}

bool Sampler::generation_is_mixed() const {
  if (state().steps_since_adaptation >= pace_.max_generation_steps) return true;
  const auto column = [](Span<const double> values) {
    return Rows<const double>(values.data(), values.size(), 1);
  };
  return largest_correlation(generation_start_.points, particles_.points) <
             pace_.mixed_correlation &&
         largest_correlation(column(generation_start_.log_likelihoods),
                             column(particles_.log_likelihoods)) < pace_.mixed_correlation;
}

bool Sampler::record_draws() {
  const Rows<double> snapshot = draws_.next();
  for (size_t i = 0; i < snapshot.count(); ++i) {
    copy(particles_.points[i], snapshot[i]);
    snapshot[i].back() = particles_.log_likelihoods[i];
  }
  return snapshot.count() > 0;
}

void Sampler::continue_posterior(Executor& executor) {
  const std::uint64_t steps = ++state().posterior_steps;
  if (record_draws() && steps > pace_.burn_in_steps && check_convergence()) {
    return finish(Verdict::kConverged);
  }
  if (steps == state().next_adaptation_step) {
    const auto done = static_cast<double>(steps);
    const double next = std::ceil(std::min(done * pace_.adaptation_growth,
                                           done + pace_.max_adaptation_gap * std::sqrt(done)));
    state().next_adaptation_step = static_cast<std::uint64_t>(next);
    training_set_.select_snapshots(draws_.rows(), draws_.chains());
    adapt_moves(executor);
  }
  if (steps == pace_.burn_in_steps) {
    draws_.clear();
    jump_trace_.clear();
  }
}

bool Sampler::check_convergence() {
  if (draws_.size() < kMinSnapshots) return false;
  const Mixing mixing = measure_mixing(draws_);
  const auto extend_burn_in = [&] {
    state().last_drift_step = state().posterior_steps;
    draws_.drop_older_half();
    jump_trace_.drop_older_half();
    return false;
  };
  if (mixing.drift > kMaxDrift) return extend_burn_in();
  state().summary.effective_draws = mixing.effective_draws;
  if (mixing.effective_draws < static_cast<double>(settings_.effective_draws)) return false;
  if (state().posterior_steps < pace_.wait_after_drift * state().last_drift_step) return false;
  if (jump_trace_.size() < kMinJumpSnapshots) return false;
  if (evidence_drift(jump_trace_, pace_.proposal_worth, evidence_scratch_) > kMaxEvidenceDrift) {
    return extend_burn_in();
  }
  return bridge_evidence(jump_trace_, pace_.proposal_worth, evidence_scratch_).log_error <
         kMaxEvidenceError;
}

void Sampler::finish(Verdict verdict) {
  Summary& summary = state().summary;
  summary.annealing_log_evidence = state().temperature.log_evidence;
  Evidence evidence = {summary.annealing_log_evidence, math::kInfinity};
  if (jump_trace_.size() > 0) {
    evidence = bridge_evidence(jump_trace_, pace_.proposal_worth, evidence_scratch_);
  }
  summary.log_evidence = evidence.log_value;
  summary.log_evidence_error = honest_error(evidence, summary.annealing_log_evidence);
  summary.jump_acceptance = evidence.jump_acceptance;
  summary.draw_count = draws_.rows().count();
  summary.generations = history_.generations();
  const bool lost_mass = summary.annealing_log_evidence > summary.log_evidence + kMaxEvidenceExcess;
  summary.verdict =
      verdict == Verdict::kConverged && lost_mass ? Verdict::kEvidenceDisagrees : verdict;
  state().phase = Phase::kFinished;
}

Progress Sampler::progress() const {
  constexpr double kAnnealingShare = 0.7;
  const State& now = state();
  double fraction = now.phase == Phase::kFinished ? 1 : 0;
  if (now.phase == Phase::kAnnealing) {
    // The ladder is about even in ln beta.
    fraction = kAnnealingShare * (1 - math::log(now.temperature.beta) / math::log(now.first_beta));
  } else if (now.phase == Phase::kPosterior) {
    const double share =
        now.summary.effective_draws / static_cast<double>(settings_.effective_draws);
    fraction = kAnnealingShare + (1 - kAnnealingShare) * std::min(share, 0.99);
  }
  return {now.phase, now.temperature.beta, now.summary.effective_draws, fraction,
          now.summary.likelihood_calls};
}

Result<Summary> Sampler::summary() const {
  if (state().phase != Phase::kFinished) return Error::kWrongState;
  return state().summary;
}

Status Sampler::draws(Rows<double> values, Span<double> log_likelihoods) const {
  if (state().phase != Phase::kFinished) return Error::kWrongState;
  const Rows<const double> rows = draws_.rows();
  if (values.count() != rows.count() || values.width() != dimension() ||
      log_likelihoods.size() != rows.count()) {
    return Error::kSizeMismatch;
  }
  from_normal(priors_, rows, values);
  for (size_t i = 0; i < rows.count(); ++i) log_likelihoods[i] = rows[i].back();
  return Ok{};
}

bool Sampler::has_sound_state() const {
  const State& now = state();
  const bool has_sound_counts = now.step <= INT64_MAX && now.posterior_steps <= now.step &&
                                history_.generations() <= now.step;
  const bool has_its_draws =
      now.phase != Phase::kFinished || now.summary.draw_count == draws_.rows().count();
  return now.phase <= Phase::kFinished && now.summary.verdict <= Verdict::kEvidenceDisagrees &&
         now.temperature.beta >= 0 && now.temperature.beta <= 1 && has_sound_counts &&
         has_its_draws && draws_.has_sound_state() && jump_trace_.has_sound_state() &&
         journal_.has_sound_state() && (!flow_moves_ || flow_moves_->has_sound_state()) &&
         (model_moves_ == nullptr || model_moves_->has_sound_state());
}

void Sampler::visit_state(StateVisitor visit) {
  visit("sampler.state", bytes_of(state_));
  visit("particles.points", bytes_of(particles_.points.flat()));
  visit("particles.log_likelihoods", bytes_of(particles_.log_likelihoods));
  visit("generation_start.points", bytes_of(generation_start_.points.flat()));
  visit("generation_start.log_likelihoods", bytes_of(generation_start_.log_likelihoods));
  visit("batch", bytes_of(batch_.flat()));
  history_.visit_state(visit);
  draws_.visit_state("draws.counts", "draws.rows", visit);
  jump_trace_.visit_state("jumps.counts", "jumps.rows", visit);
  journal_.visit_state(visit);
  if (flow_moves_) flow_moves_->visit_state(visit);
  if (model_moves_ != nullptr) model_moves_->visit_state(visit);
}

}  // namespace knell::sampler
