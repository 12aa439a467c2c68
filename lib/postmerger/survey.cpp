#include "lib/postmerger/survey.hpp"

#include "lib/postmerger/scouts.hpp"

namespace knell::postmerger {
namespace {

constexpr double kScoutChance = 0.5;

/// Laplace's estimate can be far off on a curved ridge, so modes this much lighter still count.
constexpr double kLogMassRange = 15;

}  // namespace

Survey::Survey(Arena& arena, const NetworkWeights& weights, size_t point_size, size_t particles,
               size_t worker_count)
    : starts_(arena.take_rows<double>(particles / 2, collapsed_size(point_size))),
      scouts_(arena.take_rows<double>(particles / 2, kCollapsedCount)),
      modes_(arena.take<sampler::Mode>(particles / 2)),
      optimisers_(arena.take_each(
          worker_count, [&] { return LocalOptimiser(arena, weights, point_size / kFieldCount); })) {
}

void Survey::place_starts(const CollapsedModel& model, Rows<const double> particles,
                          RandomKey key) {
  Random random(key, Purpose::kModeSurvey);
  for (size_t i = 0; i < starts_.count(); ++i) {
    copy(particles[random.below(particles.count())], starts_[i]);
  }
  for (size_t j = 0; j < model.oscillator_count(); ++j) {
    place_scouts(model, j, particles, random, scouts_);
    for (size_t i = 0; i < starts_.count(); ++i) {
      if (random.uniform() < kScoutChance)
        copy(scouts_[i], starts_[i].subspan(j * kCollapsedCount));
    }
  }
}

Span<const sampler::Mode> Survey::run(const CollapsedModel& model, Rows<const double> particles,
                                      RandomKey key, Executor& executor) {
  place_starts(model, particles, key);
  for_each_chunk(executor, starts_.count(), math::lane_count(),
                 [&](size_t first, size_t count, size_t worker) {
                   optimisers_[worker].climb(model, starts_.slice(first, count),
                                             modes_.subspan(first, count));
                 });
  return sampler::select_distinct(modes_, kMaxModes, kLogMassRange);
}

}  // namespace knell::postmerger
