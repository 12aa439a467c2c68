#include "lib/mbhb/moves.hpp"

#include "lib/math/linear.hpp"

namespace knell::mbhb {
namespace {

using sampler::Reach;
using sampler::Streams;

constexpr size_t kFittedComponents = 32;
constexpr double kPriorWeight = 0.01;

/// A step starts with so many jumps. Below an SNR that noise seldom reaches, chains stick in its
/// narrow peaks, and leave them by jumps alone. A fit that wants no more draws than it has
/// chains ends before more jumps would pay.
constexpr int kJumps = 2;
constexpr int kJumpsInNoise = 6;
constexpr double kNoiseSnr = 7;

/// It also evaluates the particle, a move on the sky, a local step, and a jump for the evidence.
constexpr int kOtherCalls = 4;

/// Half of the weight that the mixture is fitted to goes to prior L^(tilt beta). For a clear signal
/// that is hotter, since chains reach only as far as their proposals do. Otherwise it is colder,
/// since chains stick in narrow features of the noise that their proposals miss.
constexpr double kTiltedShare = 0.5;
constexpr double kHotTilt = 0.75;
constexpr double kColdTilt = 1.3;

/// A particle starts at the best of this many draws from a mode, which keeps it on a curved ridge.
constexpr int kPlacingDraws = 4;
constexpr int kMaxPlacingDraws = 64;

/// In ln L. A flow whose best draw is further below the peak has failed.
constexpr double kFlowReach = 15;

/// A mode, by a flattened share of the mass: the weights of Laplace's estimates are rough.
const sampler::Mode& pick_mode(Span<const sampler::Mode> modes, Random& random) {
  while (true) {
    const sampler::Mode& mode = modes[random.below(modes.size())];
    if (math::log(random.uniform()) < (mode.log_mass - modes[0].log_mass) / 2) return mode;
  }
}

void draw_from(const sampler::Mode& mode, double width, Random& random, Span<double> coordinates) {
  random.fill_normal(coordinates);
  math::multiply_lower(mode.factor(), coordinates);
  for (size_t k = 0; k < coordinates.size(); ++k) {
    coordinates[k] = mode.mean()[k] + width * coordinates[k];
  }
}

}  // namespace

Moves::Moves(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
             const sampler::Settings& settings, size_t worker_count, const TrainedFlow* flow)
    : observatory_(likelihood.observatory()),
      jumps_in_noise_(settings.effective_draws > settings.particles ? kJumpsInNoise : kJumps),
      signal_(arena.take<Signal>(1)),
      fast_(arena, likelihood),
      search_(arena, likelihood, priors, worker_count),
      flow_(arena.take_each(flow != nullptr ? 1 : 0,
                            [&] { return FlowProposal(arena, likelihood, *flow, worker_count); })),
      flow_points_(
          arena.take_rows<double>(flow != nullptr ? settings.particles : 0, kParameterCount)),
      flow_log_likelihoods_(arena.take<double>(flow_points_.count())),
      mixture_(arena, kCollapsedCount, kFittedComponents, BlindSearch::kMaxModes,
               settings.training_points()),
      coordinates_(arena.take_rows<double>(settings.training_points(), kCollapsedCount)),
      weights_(arena.take<double>(settings.training_points())),
      anchors_(arena.take_rows<double>(FastLikelihood::kMaxAnchors, kParameterCount)),
      is_placed_(arena.take<bool>(settings.particles)) {}

void Moves::initialise(Span<const Prior> priors) {
  priors_ = priors;
  mixture_.initialise(kPriorWeight);
}

sampler::Pace Moves::pace() const {
  return {
      .effective_generations = 1.2,
      .mixed_correlation = 0.5,
      .max_generation_steps = 1,
      .burn_in_steps = 24,
      .first_adaptation_step = 2,
      .adaptation_growth = 1.4,
      .steps_to_forget_training = 2,
      .proposal_worth = 10,
      .max_adaptation_gap = 2,
  };
}

CollapsedModel Moves::model() const {
  const AmplitudePrior amplitude_prior(priors_, signal_[0].snr);
  return {fast_.view(), fast_.nodes(), Chart(priors_, observatory_, signal_[0].anchor),
          amplitude_prior, fast_.covers_prior() || amplitude_prior.has_stand_ins()};
}

Rows<const double> Moves::choose_anchors(Rows<const double> normal) {
  for (size_t i = 0; i < anchors_.count(); ++i) {
    copy(normal[i * normal.count() / anchors_.count()], anchors_[i]);
  }
  from_normal(priors_, anchors_, anchors_);
  return anchors_;
}

void Moves::adopt(const BlindSearch::Findings& findings) {
  signal_[0] = {findings.snr, findings.anchor, {}};
  const CollapsedModel collapsed = model();
  signal_[0].funnels = Funnels(collapsed.view, collapsed.nodes, collapsed.chart,
                               collapsed.amplitude_prior, findings.modes);
  for (size_t m = 0; m < findings.modes.size(); ++m) {
    mixture_.plant(m, findings.modes[m].mean(), findings.modes[m].factor());
  }
}

// The draws start the chains, and the climbs to the modes between which the chains jump. The climbs
// also try other skies and spins, so they show if the network has missed the main mode.
bool Moves::start_from_flow(const Point& matched, double matched_snr, sampler::Particles particles,
                            RandomKey key, Executor& executor) {
  const Rows<double> points = flow_points_;
  const Span<double> log_likelihoods = flow_log_likelihoods_;
  FlowProposal& flow = flow_[0];
  if (!flow.start(matched, matched_snr, fast_, key, executor) ||
      !flow.fill(fast_, key, points, log_likelihoods, executor)) {
    return false;
  }
  const BlindSearch::Findings findings = search_.find_modes(priors_, points, fast_, key, executor);
  if (!findings.is_clear) return false;
  fast_.heterodyne(findings.best, points.slice(0, FastLikelihood::kMaxAnchors));
  evaluate_in_chunks(fast_.view(), fast_.nodes(), points, log_likelihoods, executor);
  double peak = 0;
  evaluate_on_grid(fast_.view(), fast_.nodes(), {findings.best.data(), 1, kParameterCount},
                   {&peak, 1});
  if (*std::ranges::max_element(log_likelihoods) < peak - kFlowReach) return false;

  adopt(findings);
  signal_[0].started_from_flow = 1;
  copy(points.flat(), particles.points.flat());
  copy(log_likelihoods, particles.log_likelihoods);
  for (size_t i = 0; i < points.count(); ++i) {
    for (size_t d = 0; d < kParameterCount; ++d) {
      priors_[d].to_normal(particles.points[i].subspan(d, 1));
    }
  }
  return true;
}

bool Moves::start_at_posterior(sampler::Particles particles, RandomKey key, Executor& executor) {
  const auto [matched, matched_snr] = search_.match_templates(key, executor);
  if (!flow_.empty() && start_from_flow(matched, matched_snr, particles, key, executor)) {
    return true;
  }
  const BlindSearch::Findings findings = search_.find_modes(priors_, {}, fast_, key, executor);
  adopt(findings);
  if (findings.is_clear && place_particles(findings.modes, particles, key, executor)) {
    fast_.heterodyne(findings.best, choose_anchors(particles.points));
    if (place_particles(findings.modes, particles, key, executor)) return true;
  }
  Point light{};
  for (size_t d = 0; d < kParameterCount; ++d) {
    light[d] = priors_[d].value_at(d == kChirpMass ? -1.5 : 0);
  }
  fast_.cover_prior(light);
  return false;
}

// A particle whose mode lies outside the prior tries others, and at last copies one that was
// placed.
bool Moves::place_particles(Span<const sampler::Mode> modes, sampler::Particles particles,
                            RandomKey key, Executor& executor) {
  const CollapsedModel collapsed = model();
  for_each_chunk(
      executor, particles.points.count(), kBundleSize, [&](size_t first, size_t count, size_t) {
        Streams streams(key, Purpose::kModelMove, first, count);
        Walker walker(collapsed, streams.span(), 1);
        const Rows<double> offered = coordinates_.slice(first, count);
        std::array<const sampler::Mode*, kBundleSize> homes{};
        size_t placed = 0;
        for (int draw = 0; draw < kMaxPlacingDraws && (draw < kPlacingDraws || placed < count);
             ++draw) {
          placed = 0;
          for (size_t i = 0; i < count; ++i) {
            if (!walker.is_placed(i)) homes[i] = &pick_mode(modes, streams.span()[i]);
            draw_from(*homes[i], draw < kMaxPlacingDraws / 4 ? 1 : 3, streams.span()[i],
                      offered[i]);
          }
          walker.offer(offered);
          for (size_t i = 0; i < count; ++i) placed += walker.is_placed(i) ? 1 : 0;
        }
        walker.store(
            {particles.points.slice(first, count), particles.log_likelihoods.subspan(first)});
        for (size_t i = 0; i < count; ++i) is_placed_[first + i] = walker.is_placed(i);
      });

  size_t donor = std::find(is_placed_.begin(), is_placed_.end(), true) - is_placed_.begin();
  if (donor == is_placed_.size()) return false;
  for (size_t i = 0; i < is_placed_.size(); ++i) {
    if (is_placed_[i]) donor = i;
    if (donor == i) continue;
    copy(particles.points[donor], particles.points[i]);
    particles.log_likelihoods[i] = particles.log_likelihoods[donor];
  }
  return true;
}

void Moves::adapt(const sampler::TrainingSet& set, double inverse_temperature, RandomKey key,
                  Executor& executor) {
  fast_.refine(choose_anchors(set.points()), inverse_temperature);
  const CollapsedModel collapsed = model();
  const Rows<double> coordinates = coordinates_.slice(0, set.points().count());
  for_each_chunk(executor, coordinates.count(), kBundleSize,
                 [&](size_t first, size_t count, size_t) {
                   Streams streams(key, Purpose::kModelAdaptation, first, count);
                   std::array<double, kBundleSize * kParameterCount> points{};
                   collapsed.collapse(set.points().slice(first, count), streams.span(),
                                      {points.data(), count, kParameterCount},
                                      coordinates.slice(first, count));
                 });
  Random random(key, Purpose::kModelAdaptation, coordinates.count());
  const double tilt = fast_.covers_prior() ? kColdTilt : kHotTilt;
  set.blend_weights((tilt - 1) * inverse_temperature, kTiltedShare, weights_);
  mixture_.fit(coordinates, weights_.first(coordinates.count()), random);
}

std::uint64_t Moves::move(sampler::Particles particles, double inverse_temperature, RandomKey key,
                          sampler::Jumps jumps, Executor& executor) {
  const CollapsedModel collapsed = model();
  const bool covers_prior = fast_.covers_prior();
  const int jump_count = covers_prior && search_snr() < kNoiseSnr ? jumps_in_noise_ : kJumps;
  for_each_chunk(executor, particles.points.count(), kBundleSize,
                 [&](size_t first, size_t count, size_t) {
                   Streams streams(key, Purpose::kModelMove, first, count);
                   Walker walker(collapsed, streams.span(), inverse_temperature);
                   const Rows<double> points = particles.points.slice(first, count);
                   walker.load(points);
                   walker.explore_sky(signal_[0].funnels);
                   for (int jump = 0; jump < jump_count; ++jump) {
                     if (covers_prior) {
                       walker.jump_inside_prior(mixture_);
                     } else {
                       walker.update(mixture_, Reach::kJump);
                     }
                   }
                   walker.update(mixture_, Reach::kLocal);
                   walker.update(mixture_, Reach::kJump);
                   walker.last_step().report(jumps, first);
                   walker.store({points, particles.log_likelihoods.subspan(first)});
                 });
  return particles.points.count() * (jump_count + kOtherCalls);
}

void Moves::visit_state(StateVisitor visit) {
  visit("mbhb.signal", bytes_of(signal_));
  visit("mbhb.mixture", bytes_of(mixture_.parameters()));
  fast_.visit_state(visit);
}

}  // namespace knell::mbhb
