#include "lib/postmerger/survey.hpp"

#include "lib/math/linear.hpp"
#include "lib/math/statistics.hpp"
#include "lib/postmerger/scouts.hpp"

namespace knell::postmerger {
namespace {

constexpr double kScoutChance = 0.5;

/// Laplace's estimate can be far off on a curved ridge, so modes this much lighter still count.
constexpr double kLogMassRange = 15;

/// The optimiser knows only the joint prior's envelope. The rest is ln of the mean ratio over a
/// mode.
double log_mean_prior_ratio(const CollapsedModel& model, const sampler::Mode& mode, Random random) {
  std::array<double, math::kMaxLanes * kMaxCollapsedCount> storage;
  const Rows<double> points(storage.data(), math::kMaxLanes, model.dimension());
  random.fill_normal(points.flat());
  OscillatorValues log10_amplitudes{};
  for (size_t i = 0; i < points.count(); ++i) {
    math::multiply_lower(mode.factor(), points[i]);
    for (size_t d = 0; d < points.width(); ++d) points[i][d] += mode.mean()[d];
    for (size_t j = 0; j < model.oscillator_count(); ++j) {
      log10_amplitudes[j][i] =
          model.amplitude_priors[j].log10_scale(points[i][j * kCollapsedCount + kScaleCoordinate]);
    }
  }
  PerLane<double> ratios = model.log_prior_ratios(points, log10_amplitudes);
  return math::normalise_log_weights(absl::MakeSpan(ratios)) - math::log(math::kMaxLanes);
}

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
  for (size_t i = 0; model.joint_prior != nullptr && i < modes_.size(); ++i) {
    if (modes_[i].log_mass == -math::kInfinity) continue;
    modes_[i].log_mass +=
        log_mean_prior_ratio(model, modes_[i], {key, Purpose::kModeSurvey, 1 + i});
  }
  return sampler::select_distinct(modes_, kMaxModes, kLogMassRange);
}

}  // namespace knell::postmerger
