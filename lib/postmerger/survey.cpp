#include "lib/postmerger/survey.hpp"

#include "lib/math/linear.hpp"
#include "lib/postmerger/scouts.hpp"

namespace knell::postmerger {
namespace {

constexpr double kScoutChance = 0.5;

/// Laplace's estimate can be far off on a curved ridge, so modes this much lighter still count.
constexpr double kLogMassRange = 15;

/// Two maxima within this many standard deviations of each other are one.
constexpr double kSameModeDistance = 2;

bool lies_within(const Mode& mode, const Mode& other, size_t dimension) {
  std::array<double, kMaxCollapsedCount> offset{};
  for (size_t i = 0; i < dimension; ++i) offset[i] = mode.mean[i] - other.mean[i];
  math::solve_lower({other.factor.data(), dimension, dimension}, {offset.data(), dimension});
  double squared = 0;
  for (const double each : offset) squared += each * each;
  return squared < math::square(kSameModeDistance);
}

/// Moves the heaviest distinct modes to the front.
Span<const Mode> select_distinct(Span<Mode> modes, size_t dimension) {
  const auto is_lighter = [](const Mode& a, const Mode& b) { return a.log_mass < b.log_mass; };
  size_t kept = 0;
  for (; kept < Survey::kMaxModes; ++kept) {
    std::swap(modes[kept], *std::max_element(modes.begin() + kept, modes.end(), is_lighter));
    if (!(modes[kept].log_mass > modes[0].log_mass - kLogMassRange)) break;
    for (Mode& mode : modes.subspan(kept + 1)) {
      if (lies_within(mode, modes[kept], dimension)) mode.log_mass = -math::kInfinity;
    }
  }
  return modes.first(kept);
}

}  // namespace

Survey::Survey(Arena& arena, const NetworkWeights& weights, size_t oscillator_count,
               size_t particles, size_t worker_count)
    : starts_(arena.take_rows<double>(particles / 2, oscillator_count * kCollapsedCount)),
      scouts_(arena.take_rows<double>(particles / 2, kCollapsedCount)),
      modes_(arena.take<Mode>(particles / 2)),
      optimisers_(arena.take_each(
          worker_count, [&] { return LocalOptimiser(arena, weights, oscillator_count); })) {}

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

Span<const Mode> Survey::run(const CollapsedModel& model, Rows<const double> particles,
                             RandomKey key, Executor& executor) {
  place_starts(model, particles, key);
  for_each_chunk(executor, starts_.count(), math::lane_count(),
                 [&](size_t first, size_t count, size_t worker) {
                   optimisers_[worker].climb(model, starts_.slice(first, count),
                                             modes_.subspan(first, count));
                 });
  return select_distinct(modes_, starts_.width());
}

}  // namespace knell::postmerger
