#include "lib/postmerger/moves.hpp"

#include "lib/postmerger/label_swaps.hpp"

namespace knell::postmerger {
namespace {

using Reach = Walker::Reach;

constexpr size_t kOscillatorComponents = 12;
constexpr size_t kJointComponentsPerOscillator = 6;

/// One oscillator's draws from the prior are the search for features that no particle has found.
constexpr double kOscillatorPriorWeight = 0.15;
constexpr double kJointPriorWeight = 0.01;

/// The sweeps over the oscillators in one step, and then its moves of all together.
constexpr std::array kSweeps = {Reach::kJump, Reach::kLocal, Reach::kJump};
constexpr std::array kJointMoves = {Reach::kLocal, Reach::kJump};

/// A random stream for each of some consecutive particles.
class Streams {
 public:
  Streams(RandomKey key, Purpose purpose, size_t first, size_t count) : count_(count) {
    for (size_t i = 0; i < count; ++i) streams_[i] = Random(key, purpose, first + i);
  }
  Span<Random> span() { return {streams_.data(), count_}; }

 private:
  PerLane<Random> streams_;
  size_t count_;
};

template <class Test>
bool all_oscillators(Span<const Prior> priors, Test test) {
  for (size_t first = 0; first < priors.size(); first += kFieldCount) {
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

Moves::Moves(Arena& arena, const NetworkWeights& weights, size_t oscillator_count,
             const sampler::Settings& settings, size_t worker_count)
    : model_{weights, {}, {}},
      joint_mixture_(arena, oscillator_count * kCollapsedCount,
                     oscillator_count * kJointComponentsPerOscillator, settings.training_points()),
      joint_points_(
          arena.take_rows<double>(settings.training_points(), oscillator_count * kCollapsedCount)) {
  oscillator_mixtures_ = arena.take_each(oscillator_count, [&] {
    return sampler::GaussianMixture(arena, kCollapsedCount, kOscillatorComponents,
                                    settings.training_points());
  });
  oscillator_points_ = arena.take_each(oscillator_count, [&] {
    return arena.take_rows<double>(settings.training_points(), kCollapsedCount);
  });
  walkers_ =
      arena.take_each(worker_count, [&] { return Walker(arena, weights, oscillator_count); });
}

void Moves::initialise(Span<const Prior> priors) {
  model_.priors = priors;
  joint_mixture_.initialise(kJointPriorWeight);
  for (size_t j = 0; j < model_.oscillator_count(); ++j) {
    model_.amplitude_priors[j] =
        AmplitudePrior(priors.subspan(j * kFieldCount, kFieldCount), model_.weights.strain_unit);
    oscillator_mixtures_[j].initialise(kOscillatorPriorWeight);
  }
}

void Moves::adapt(Rows<const double> points, Span<const double> weights, RandomKey key,
                  Executor& executor) {
  const size_t count = points.count();
  for_each_chunk(executor, count, math::kMaxLanes, [&](size_t first, size_t size, size_t) {
    Streams streams(key, Purpose::kModelAdaptation, first, size);
    model_.collapse(points.slice(first, size), streams.span(), joint_points_.slice(first, size));
  });
  executor.run(1 + model_.oscillator_count(), [&](size_t task, size_t) {
    Random random(key, Purpose::kModelAdaptation, count + task);
    if (task == 0) return joint_mixture_.fit(joint_points_.slice(0, count), weights, random);
    const size_t j = task - 1;
    const Rows<double> own = oscillator_points_[j].slice(0, count);
    for (size_t i = 0; i < count; ++i) {
      copy(joint_points_[i].subspan(j * kCollapsedCount, kCollapsedCount), own[i]);
    }
    oscillator_mixtures_[j].fit(own, weights, random);
  });
}

std::uint64_t Moves::move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                          sampler::Jumps jumps, Executor& executor) {
  const size_t oscillators = model_.oscillator_count();
  // Each particle has its own stream and its own lane, so how they are grouped changes no bit.
  const auto move_group = [&](size_t first, size_t count, size_t worker) {
    Streams streams(key, Purpose::kModelMove, first, count);
    const Rows<double> points = particles.points.slice(first, count);
    swap_labels(model_.priors, points, streams.span());
    Walker& walker = walkers_[worker];
    walker.load(model_, points, streams.span(), inverse_temperature);
    for (const Reach reach : kSweeps) {
      for (size_t j = 0; j < oscillators; ++j) walker.update_one(j, oscillator_mixtures_[j], reach);
    }
    for (const Reach reach : kJointMoves) walker.update_all(joint_mixture_, reach);
    walker.report(
        {jumps.current_log_weights.subspan(first), jumps.proposed_log_weights.subspan(first)});
    walker.store({points, particles.log_likelihoods.subspan(first)});
  };
  for_each_chunk(executor, particles.points.count(), math::lane_count(), move_group);
  return particles.points.count() * (1 + kSweeps.size() * oscillators + kJointMoves.size());
}

void Moves::visit_state(StateVisitor visit) {
  constexpr std::array<const char*, kMaxOscillators> kNames = {
      "postmerger.mixture_1", "postmerger.mixture_2", "postmerger.mixture_3",
      "postmerger.mixture_4"};
  visit("postmerger.joint_mixture", bytes_of(joint_mixture_.parameters()));
  for (size_t j = 0; j < oscillator_mixtures_.size(); ++j) {
    visit(kNames[j], bytes_of(oscillator_mixtures_[j].parameters()));
  }
}

}  // namespace knell::postmerger
