#include "lib/sampler/flow_moves.hpp"

#include "lib/math/elementary.hpp"

namespace knell::sampler {
namespace {

constexpr double kTargetAcceptance = 0.234;
constexpr double kMinStepSize = 1e-4;

}  // namespace

FlowMoves::FlowMoves(Arena& arena, size_t dimension, const Settings& settings, size_t worker_count)
    : preconditioner_(arena, dimension, settings.training_points(), worker_count),
      step_sizes_(arena.take<StepSizes>(1)),
      proposed_(arena.take_rows<double>(settings.particles, dimension)),
      current_log_ratios_(arena.take<double>(settings.particles)),
      proposed_log_ratios_(arena.take<double>(settings.particles)) {}

void FlowMoves::propose(Rows<const double> current, bool force_jump, RandomKey key,
                        Executor& executor) {
  StepSizes& step = step_sizes_[0];
  step.pending = force_jump ? 1 : step.adapted;
  preconditioner_.propose(current, step.pending, key, proposed_, current_log_ratios_,
                          proposed_log_ratios_, executor);
}

bool FlowMoves::accept(Span<const double> proposed_log_likelihoods, double inverse_temperature,
                       RandomKey key, Particles particles, Jumps jumps) {
  Random random(key, Purpose::kAcceptance);
  double accepted = 0;
  for (size_t i = 0; i < proposed_.count(); ++i) {
    const double current =
        inverse_temperature * particles.log_likelihoods[i] + current_log_ratios_[i];
    const double proposed =
        inverse_temperature * proposed_log_likelihoods[i] + proposed_log_ratios_[i];
    jumps.current_log_weights[i] = current;
    jumps.proposed_log_weights[i] = proposed;
    if (math::log(random.uniform()) < proposed - current) {
      copy(proposed_[i], particles.points[i]);
      particles.log_likelihoods[i] = proposed_log_likelihoods[i];
      accepted += 1;
    }
  }

  StepSizes& step = step_sizes_[0];
  if (step.pending == step.adapted) {
    const double excess = accepted / static_cast<double>(proposed_.count()) - kTargetAcceptance;
    step.adapted = std::clamp(step.adapted * math::exp(2 * excess), kMinStepSize, 1.0);
  }
  return step.pending == 1;
}

void FlowMoves::visit_state(StateVisitor visit) {
  preconditioner_.visit_state(visit);
  visit("flow_moves.step_sizes", bytes_of(step_sizes_));
  visit("flow_moves.proposed", bytes_of(proposed_.flat()));
  visit("flow_moves.current_log_ratios", bytes_of(current_log_ratios_));
  visit("flow_moves.proposed_log_ratios", bytes_of(proposed_log_ratios_));
}

}  // namespace knell::sampler
