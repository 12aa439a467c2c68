#include "lib/sampler/flow_moves.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::sampler {
namespace {

constexpr double kTargetAcceptance = 0.234;
constexpr double kMinStepSize = 1e-4;

/// A short step is the wide one times a factor between these, log-uniformly.
constexpr double kShortestStep = 0.05;
constexpr double kLongestShortStep = 0.7;

/// Short and wide steps are equally likely where ln w is this far above its median...
constexpr double kStuckLogWeight = 1.5;
/// ...and neither is ever less likely than this.
constexpr double kLeastChance = 0.05;

/// Each lead of this much in the held-out ln q multiplies a proposal's odds of use by e.
constexpr double kDecisiveLead = 0.25;
/// The flow always keeps a share: it reaches modes that have no component.
constexpr double kMostMixtureChance = 0.75;

double logistic(double x) { return 1 / (1 + math::exp(-x)); }

double held_out_mean(const TrainingSet& set, Span<const double> values) {
  double total = 0;
  double weight = 0;
  for (size_t n = 0; n < set.weights().size(); ++n) {
    if (!flow::is_held_out(set.groups()[n])) continue;
    total += set.weights()[n] * values[n];
    weight += set.weights()[n];
  }
  return total / weight;
}

}  // namespace

FlowMoves::FlowMoves(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count)
    : preconditioner_(arena, dimension, settings.training_points(), worker_count),
      training_log_ratios_(arena.take<double>(settings.training_points())),
      state_(arena.take<State>(1)),
      step_sizes_(arena.take<double>(settings.particles)),
      proposed_(arena.take_rows<double>(settings.particles, dimension)),
      current_log_weights_(arena.take<double>(settings.particles)),
      proposed_log_ratios_(arena.take<double>(settings.particles)) {
  if (dimension <= GaussianMixture::kMaxDimension) {
    mixture_.emplace(arena, dimension, settings.particles, settings.training_points());
  }
}

void FlowMoves::initialise(Span<const Prior> priors, std::uint64_t seed) {
  preconditioner_.initialise(priors, seed);
  if (mixture_) mixture_->initialise();
}

void FlowMoves::adapt(const TrainingSet& set, RandomKey key, Executor& executor) {
  preconditioner_.fit(set.points(), set.weights(), set.groups(), key, executor);
  if (!mixture_) return;
  mixture_->fit(set, key);
  preconditioner_.evaluate(set.points(), training_log_ratios_, executor);
  const double flow_loss = held_out_mean(set, training_log_ratios_);
  mixture_->evaluate(set.points(), training_log_ratios_);
  const double lead = flow_loss - held_out_mean(set, training_log_ratios_);
  state_[0].mixture_chance =
      std::isnan(lead) ? 0 : kMostMixtureChance * logistic(lead / kDecisiveLead);
}

void FlowMoves::propose(Particles particles, double inverse_temperature, bool jump, RandomKey key,
                        Executor& executor) {
  const bool by_mixture =
      mixture_ && Random(key, Purpose::kProposalChoice).uniform() < state_[0].mixture_chance;
  if (by_mixture) {
    mixture_->evaluate(particles.points, current_log_weights_);
  } else {
    preconditioner_.evaluate(particles.points, current_log_weights_, executor);
  }
  for (size_t i = 0; i < current_log_weights_.size(); ++i) {
    double& log_weight = current_log_weights_[i];
    log_weight += inverse_temperature * particles.log_likelihoods[i];
    if (std::isnan(log_weight))
      log_weight = math::kInfinity;  // So far out that the flow overflows.
  }
  state_[0].jumping = jump ? 1 : 0;
  jump ? fill(step_sizes_, 1.0) : choose_step_sizes(key);
  if (by_mixture) {
    mixture_->propose(particles.points, step_sizes_, key, proposed_, proposed_log_ratios_);
  } else {
    preconditioner_.propose(particles.points, step_sizes_, key, proposed_, proposed_log_ratios_,
                            executor);
  }
}

void FlowMoves::choose_step_sizes(RandomKey key) {
  State& state = state_[0];
  const Span<double> sorted = step_sizes_;  // Free until the median is known.
  copy(current_log_weights_, sorted);
  std::nth_element(sorted.begin(), sorted.begin() + sorted.size() / 2, sorted.end());
  state.typical_log_weight = sorted[sorted.size() / 2];

  Random random(key, Purpose::kStepSize);
  for (size_t i = 0; i < step_sizes_.size(); ++i) {
    step_sizes_[i] = state.wide_step_size;
    if (random.uniform() < short_step_chance(current_log_weights_[i])) {
      step_sizes_[i] *=
          kShortestStep * math::pow(kLongestShortStep / kShortestStep, random.uniform());
    }
  }
}

double FlowMoves::short_step_chance(double log_weight) const {
  const double excess = log_weight - state_[0].typical_log_weight - kStuckLogWeight;
  return std::clamp(logistic(2 * excess), kLeastChance, 1 - kLeastChance);
}

bool FlowMoves::accept(Span<const double> proposed_log_likelihoods, double inverse_temperature,
                       RandomKey key, Particles particles, Jumps jumps) {
  State& state = state_[0];
  Random random(key, Purpose::kAcceptance);
  double wide_steps = 0;
  double wide_accepted = 0;
  for (size_t i = 0; i < proposed_.count(); ++i) {
    const double current = current_log_weights_[i];
    const double proposed =
        inverse_temperature * proposed_log_likelihoods[i] + proposed_log_ratios_[i];
    jumps.current_log_weights[i] = current;
    jumps.proposed_log_weights[i] = proposed;
    const bool wide = step_sizes_[i] == state.wide_step_size;
    double chance = math::exp(proposed - current);
    if (state.jumping == 0) {
      const double from = short_step_chance(current);
      const double back = short_step_chance(proposed);
      chance *= wide ? (1 - back) / (1 - from) : back / from;
    }
    const bool accepted = random.uniform() < chance;
    if (accepted) {
      copy(proposed_[i], particles.points[i]);
      particles.log_likelihoods[i] = proposed_log_likelihoods[i];
    }
    wide_steps += wide ? 1 : 0;
    wide_accepted += wide && accepted ? 1 : 0;
  }

  if (wide_steps > 0) {
    const double excess = wide_accepted / wide_steps - kTargetAcceptance;
    state.wide_step_size =
        std::clamp(state.wide_step_size * math::exp(2 * excess), kMinStepSize, 1.0);
  }
  return state.jumping == 1;
}

void FlowMoves::visit_state(StateVisitor visit) {
  preconditioner_.visit_state(visit);
  if (mixture_) mixture_->visit_state(visit);
  visit("flow_moves.state", bytes_of(state_));
  visit("flow_moves.step_sizes", bytes_of(step_sizes_));
  visit("flow_moves.proposed", bytes_of(proposed_.flat()));
  visit("flow_moves.current_log_weights", bytes_of(current_log_weights_));
  visit("flow_moves.proposed_log_ratios", bytes_of(proposed_log_ratios_));
}

}  // namespace knell::sampler
