#include "fuzz/determinism/runs.hpp"

namespace knell::fuzz {
namespace {

using capi::call;
using capi::get;
using capi::length_of;
using capi::Owned;
using selftest::Hasher;
using selftest::Numbers;
using selftest::Ridge;

bool is_finished(const knell_sampler* sampler) {
  return get<knell_progress>(knell_sampler_get_progress, sampler).phase == KNELL_PHASE_FINISHED;
}

void ask_and_tell(knell_sampler* sampler, Ridge& ridge) {
  auto options = capi::defaults(knell_sampler_options_init);
  call(knell_sampler_get_options, sampler, &options);
  Numbers points(options.particles * ridge.dimension);
  Numbers values(get<std::int64_t>(knell_sampler_ask, sampler, points.data(), length_of(points)));
  Ridge::evaluate(points.data(), length_of(values), ridge.dimension, values.data(), &ridge);
  call(knell_sampler_tell, sampler, values.data(), length_of(values));
}

void run_with_callbacks(knell_sampler* sampler, Ridge* ridge, size_t step_count) {
  struct Context {
    Ridge* ridge;
    size_t steps_left;
  } context = {ridge, step_count};
  const knell_likelihood_function likelihood = [](const double* points, int64_t count,
                                                  int64_t dimension, double* values, void* own) {
    return Ridge::evaluate(points, count, dimension, values, static_cast<Context*>(own)->ridge);
  };
  const knell_progress_function count_down = [](const knell_progress*, void* own) {
    return --static_cast<Context*>(own)->steps_left == 0 ? 1 : 0;
  };
  try {
    selftest::call_unconverged(knell_sampler_run, sampler, ridge != nullptr ? likelihood : nullptr,
                               count_down, &context);
  } catch (const capi::Failure& failure) {
    if (failure.status() != KNELL_CANCELLED) throw;
  }
}

/// `advance(run, count)` takes so many steps, or those that are left.
template <class Run, class Save, class Load, class Advance>
Owned<Run> run_to_end(Create<Run> create, Save save, Load load, Advance advance,
                      const Conditions& conditions, Hasher& hasher) {
  Owned<Run> run = create(conditions.machine.use().get());
  if (conditions.checkpoint_step) {
    advance(run.get(), *conditions.checkpoint_step);
    const std::vector<std::byte> checkpoint = selftest::saved(save, run.get());
    run.reset();
    run = create(conditions.next_machine.use().get());
    advance(run.get(), conditions.discarded_steps);
    call(load, run.get(), checkpoint.data(), length_of(checkpoint));
  }
  advance(run.get(), SIZE_MAX);
  hasher.add_value(capi::hash<std::byte>(selftest::saved(save, run.get())));
  return run;
}

}  // namespace

Owned<knell_sampler> run_fit(Create<knell_sampler> create, Ridge* ridge,
                             const Conditions& conditions, Hasher& hasher) {
  const auto advance = [&](knell_sampler* sampler, size_t count) {
    if (conditions.uses_callbacks && count > 0) return run_with_callbacks(sampler, ridge, count);
    for (; count > 0 && !is_finished(sampler); --count) {
      ridge != nullptr ? ask_and_tell(sampler, *ridge) : call(knell_sampler_step, sampler);
    }
  };
  return run_to_end(create, knell_sampler_save, knell_sampler_load, advance, conditions, hasher);
}

Owned<knell_trainer> run_training(Create<knell_trainer> create, const Conditions& conditions,
                                  Hasher& hasher) {
  const auto advance = [](knell_trainer* trainer, size_t count) {
    const auto progress = get<knell_training_progress>(knell_trainer_get_progress, trainer);
    const auto left = static_cast<size_t>(progress.rounds - progress.rounds_done);
    for (size_t i = 0; i < std::min(count, left); ++i) call(knell_trainer_step, trainer);
  };
  return run_to_end(create, knell_trainer_save, knell_trainer_load, advance, conditions, hasher);
}

void for_each_batch(size_t total, const Conditions& conditions,
                    absl::FunctionRef<void(std::int64_t, std::int64_t)> body) {
  for (size_t first = 0; first < total;) {
    const size_t count = std::min(conditions.batch_size, total - first);
    body(static_cast<std::int64_t>(first), static_cast<std::int64_t>(count));
    first += count;
  }
}

}  // namespace knell::fuzz
