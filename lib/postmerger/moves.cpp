#include "lib/postmerger/moves.hpp"

#include <utility>

#include "lib/postmerger/label_swaps.hpp"
#include "lib/postmerger/scouts.hpp"

namespace knell::postmerger {
namespace {

using sampler::Reach;
using sampler::Streams;

constexpr size_t kOscillatorComponents = 16;
constexpr size_t kTimeComponents = 8;
constexpr size_t kJointComponentsPerOscillator = 6;
constexpr double kOscillatorPriorWeight = 0.05;
constexpr double kJointPriorWeight = 0.01;

/// The scouts among the points that one oscillator's mixture is fitted to, and their weight.
constexpr size_t kScoutCount = 1024;
constexpr double kScoutShare = 0.35;

/// A mode that is found late is narrow and has a high likelihood. So that its first few particles
/// suffice to fill it, this share of the weight goes to a colder distribution, prior L^(kTilt
/// beta).
constexpr double kColdShare = 0.35;
constexpr double kTilt = 1.35;

/// The adaptations at the posterior that include a survey. The second starts from the particles
/// that the first has led into new modes.
constexpr std::array<std::uint64_t, 2> kSurveyAdaptations = {0, 4};

/// The sweeps over the oscillators in one step, and then its moves of all together.
constexpr std::array kSweeps = {Reach::kJump, Reach::kLocal, Reach::kJump};
constexpr std::array kJointMoves = {Reach::kLocal, Reach::kJump};

template <class Test>
bool all_oscillators(Span<const Prior> priors, Test test) {
  for (size_t first = 0; first < oscillator_part(priors).size(); first += kFieldCount) {
    if (!test(priors.subspan(first, kFieldCount))) return false;
  }
  return true;
}

}  // namespace

bool Moves::applies_to(Span<const Prior> priors) {
  return all_oscillators(priors, AmplitudePrior::applies_to);
}

bool Moves::suffice_for(Span<const Prior> priors) {
  // A range of amplitudes that is narrower than a decade rejects too many of the draws.
  return all_oscillators(priors, [](Span<const Prior> own) {
    const Prior& amplitude = own[kLog10Amplitude];
    return AmplitudePrior::applies_to(own) && amplitude.maximum - amplitude.minimum >= 1 &&
           AmplitudePrior::is_flat(own);
  });
}

Moves::Moves(Arena& arena, const NetworkWeights& weights, size_t point_size,
             const sampler::Settings& settings, size_t worker_count)
    : model_{weights, {}, {}},
      joint_(arena, collapsed_size(point_size),
             point_size / kFieldCount * kJointComponentsPerOscillator,
             kSurveyAdaptations.size() * Survey::kMaxModes, settings.training_points()),
      survey_(arena, weights, point_size, settings.particles, worker_count),
      counts_(arena.take<Counts>(1)) {
  const size_t oscillator_count = point_size / kFieldCount;
  oscillators_ = arena.take_each(oscillator_count, [&] {
    return Proposal(arena, kCollapsedCount, kOscillatorComponents, 0,
                    settings.training_points() + kScoutCount);
  });
  time_ = arena.take_each(has_merger_time(point_size) ? 1 : 0, [&] {
    return Proposal(arena, 1, kTimeComponents, 0, settings.training_points());
  });
  walkers_ =
      arena.take_each(worker_count, [&] { return Walker(arena, weights, oscillator_count); });
}

void Moves::initialise(Span<const Prior> priors, const JointPrior* joint_prior) {
  model_.joint_prior = joint_prior;
  model_.priors = priors;
  joint_.mixture.initialise(kJointPriorWeight);
  for (size_t j = 0; j < model_.oscillator_count(); ++j) {
    model_.amplitude_priors[j] =
        AmplitudePrior(priors.subspan(j * kFieldCount, kFieldCount), model_.weights.strain_unit);
    oscillators_[j].mixture.initialise(kOscillatorPriorWeight);
  }
  for (Proposal& time : time_) time.mixture.initialise(kOscillatorPriorWeight);
}

sampler::Pace Moves::pace() const {
  return {
      .effective_generations = 1.2,
      .mixed_correlation = 0.6,
      .max_generation_steps = 1,
      .burn_in_steps = 16,
      .first_adaptation_step = 2,
      .adaptation_growth = 1.35,
      .steps_to_forget_training = 3,
      .proposal_worth = 10,
  };
}

void Moves::adapt(const sampler::TrainingSet& set, double inverse_temperature, RandomKey key,
                  Executor& executor) {
  const size_t count = set.points().count();
  const Rows<double> points = joint_.points.slice(0, count);
  for_each_chunk(executor, count, math::kMaxLanes, [&](size_t first, size_t size, size_t) {
    Streams streams(key, Purpose::kModelAdaptation, first, size);
    model_.collapse(set.points().slice(first, size), streams.span(), points.slice(first, size));
  });
  set.blend_weights((kTilt - 1) * inverse_temperature, kColdShare, joint_.weights);
  executor.run(1 + oscillators_.size() + time_.size(), [&](size_t task, size_t) {
    Random random(key, Purpose::kModelAdaptation, count + task);
    if (task == 0) {
      joint_.mixture.fit(points, joint_.weights.first(count), random);
    } else if (task <= oscillators_.size()) {
      fit_oscillator(task - 1, points, random);
    } else {
      fit_time(points, random);
    }
  });
  if (inverse_temperature == 1) plant_modes(points, key, executor);
}

void Moves::plant_modes(Rows<const double> points, RandomKey key, Executor& executor) {
  const auto* due = std::find(kSurveyAdaptations.begin(), kSurveyAdaptations.end(),
                              counts_[0].posterior_adaptations++);
  if (due == kSurveyAdaptations.end()) return;
  size_t slot = (due - kSurveyAdaptations.begin()) * Survey::kMaxModes;
  for (const sampler::Mode& mode : survey_.run(model_, points, key, executor)) {
    joint_.mixture.plant(slot++, mode.mean(), mode.factor());
  }
  counts_[0].unreported_calls += survey_.likelihood_calls();
}

void Moves::fit_oscillator(size_t oscillator, Rows<const double> points, Random& random) {
  Proposal& own = oscillators_[oscillator];
  const size_t count = points.count();
  for (size_t i = 0; i < count; ++i) {
    copy(points[i].subspan(oscillator * kCollapsedCount, kCollapsedCount), own.points[i]);
    own.weights[i] = (1 - kScoutShare) * joint_.weights[i];
  }
  place_scouts(model_, oscillator, points, random, own.points.slice(count, kScoutCount));
  fill(own.weights.subspan(count, kScoutCount), kScoutShare / kScoutCount);
  own.mixture.fit(own.points.slice(0, count + kScoutCount), own.weights.first(count + kScoutCount),
                  random);
}

void Moves::fit_time(Rows<const double> points, Random& random) {
  const Rows<double> times = time_[0].points.slice(0, points.count());
  for (size_t i = 0; i < points.count(); ++i) times[i][0] = points[i].back();
  time_[0].mixture.fit(times, joint_.weights.first(points.count()), random);
}

std::uint64_t Moves::move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                          sampler::Jumps jumps, Executor& executor) {
  const size_t oscillators = model_.oscillator_count();
  // Each particle has its own stream and its own lane, so how they are grouped changes no bit.
  const auto move_group = [&](size_t first, size_t count, size_t worker) {
    Streams streams(key, Purpose::kModelMove, first, count);
    const sampler::Particles group = {particles.points.slice(first, count),
                                      particles.log_likelihoods.subspan(first, count)};
    swap_labels(model_, group, inverse_temperature, streams.span());
    Walker& walker = walkers_[worker];
    walker.load(model_, group.points, streams.span(), inverse_temperature);
    for (const Reach reach : kSweeps) {
      for (size_t j = 0; j < oscillators; ++j) walker.update_one(j, oscillators_[j].mixture, reach);
      for (const Proposal& time : time_) walker.update_time(time.mixture, reach);
    }
    for (const Reach reach : kJointMoves) walker.update_all(joint_.mixture, reach);
    walker.last_step().report(jumps, first);
    walker.store(group);
  };
  for_each_chunk(executor, particles.points.count(), math::lane_count(), move_group);
  const size_t calls_per_particle =
      1 + kSweeps.size() * (oscillators + time_.size()) + kJointMoves.size();
  return particles.points.count() * calls_per_particle +
         std::exchange(counts_[0].unreported_calls, 0);
}

void Moves::visit_state(StateVisitor visit) {
  constexpr std::array<const char*, kMaxOscillators> kNames = {
      "postmerger.mixture_1", "postmerger.mixture_2", "postmerger.mixture_3",
      "postmerger.mixture_4"};
  visit("postmerger.counts", bytes_of(counts_));
  visit("postmerger.joint_mixture", bytes_of(joint_.mixture.parameters()));
  for (size_t j = 0; j < oscillators_.size(); ++j) {
    visit(kNames[j], bytes_of(oscillators_[j].mixture.parameters()));
  }
  for (Proposal& time : time_) {
    visit("postmerger.time_mixture", bytes_of(time.mixture.parameters()));
  }
}

}  // namespace knell::postmerger
