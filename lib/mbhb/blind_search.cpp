#include "lib/mbhb/blind_search.hpp"

#include <cmath>

#include "lib/mbhb/frames.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kRandomStarts = 48;
constexpr size_t kVariedStarts = 32;
constexpr size_t kImagedModes = 2;
constexpr size_t kMaxStarts = BlindSearch::kMaxModes + kImagedModes * kSkyModeCount + kVariedStarts;
static_assert(kRandomStarts <= kMaxStarts);

constexpr int kMaxRounds = 8;
/// A round that gains less than this in ln(mass) is the last.
constexpr double kLeastGain = 2;
/// Laplace's estimate can be far off on a curved ridge, so modes this much lighter still count.
constexpr double kLogMassRange = 25;

/// Above this SNR, the rest of the prior holds under e^-40 of the posterior.
constexpr double kClearSnr = 12;

/// Noise gives so many templates this much that none needs a component of its own.
constexpr double kNoiseSnrSquared = 30;

/// The longitude opposite the middle of the widest gap between the modes.
double middle_longitude(const Chart& chart, Span<const sampler::Mode> modes) {
  double widest = 0;
  double middle = math::kPi;
  for (const sampler::Mode& mode : modes) {
    const double from = chart.longitude_of(mode.mean());
    double gap = math::kTwoPi;
    for (const sampler::Mode& other : modes) {
      const double ahead = math::nearest_turn(chart.longitude_of(other.mean()) - from, math::kPi);
      if (ahead > 1e-9) gap = std::min(gap, ahead);
    }
    if (gap > widest) {
      widest = gap;
      middle = math::nearest_turn(from + gap / 2 + math::kPi, math::kPi);
    }
  }
  return middle;
}

}  // namespace

/// What the latest round found. Its modes' points lead `starts_`.
struct BlindSearch::Round {
  Findings findings;
  Span<const TemplateSearch::Candidate> candidates;
  double gain = 0;
};

BlindSearch::BlindSearch(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
                         size_t worker_count)
    : likelihood_(likelihood),
      templates_(arena, likelihood, priors, worker_count),
      starts_(arena.take<Point>(kMaxStarts)),
      modes_(arena.take<sampler::Mode>(kMaxStarts)),
      ridge_survey_(arena) {}

// The mean frequency, weighted by the signal's power.
double BlindSearch::loud_frequency_hz(const FastLikelihood& fast, const Point& point) const {
  double total = 0;
  double moment = 0;
  for (const Bin& node : fast.nodes()) {
    Wave wave{};
    trace_wave(likelihood_.view(), point, {&node, 1}, {&wave, 1});
    const double power =
        node.weight * std::norm(wave.strain_per_hz) *
        math::square(typical_response(likelihood_.view().arm_s, node.frequency_hz));
    total += power;
    moment += power * node.frequency_hz;
  }
  return total > 0 ? moment / total : 0;
}

Point BlindSearch::random_start(const Round& round, Span<const Prior> priors,
                                Random& random) const {
  Point point{};
  for (size_t d = 0; d < kParameterCount; ++d) point[d] = priors[d].value_at(random.normal());
  const auto& candidate = round.candidates[random.below(round.candidates.size() / 2)];
  templates_.write_binary(candidate, absl::MakeSpan(point));
  const Chart chart(priors, likelihood_.observatory(), round.findings.anchor);
  point[kCoalescenceTime] = candidate.match.arrival_s - chart.sky_delay_s(point);
  return point;
}

size_t BlindSearch::add_starts_near_best(const Round& round, size_t count, Span<const Prior> priors,
                                         Random& random) {
  const Observatory& observatory = likelihood_.observatory();
  const auto image = [&](const Point& point, size_t index) {
    return to_barycentre_frame(observatory,
                               sky_image(to_detector_frame(observatory, point), index));
  };
  const size_t imaged = std::min(count, kImagedModes);
  for (size_t m = 0; m < imaged; ++m) {
    for (size_t index = 1; index < kSkyModeCount; ++index) {
      starts_[count++] = image(starts_[m], index);
    }
  }
  // The likelihood's ridges run along the mass ratio and the spins' difference, and may hold more
  // than one maximum. The chart keeps what is well measured as it is.
  const Chart chart(priors, observatory, round.findings.anchor);
  for (size_t i = 0; i < kVariedStarts; ++i) {
    Point point = i % 2 == 0 ? starts_[0] : image(starts_[0], random.below(kSkyModeCount));
    const Point other = random_start(round, priors, random);
    std::array<double, kShapeCount> coordinates{}, others{};
    chart.to_coordinates({point.data(), 1, kParameterCount}, {coordinates.data(), 1, kShapeCount});
    chart.to_coordinates({other.data(), 1, kParameterCount}, {others.data(), 1, kShapeCount});
    if (i % 4 == 3) std::copy(others.end() - 2, others.end(), coordinates.end() - 2);
    const double reach = random.uniform();
    coordinates[kMassRatio] += reach * (random.normal() - coordinates[kMassRatio]) / 2;
    coordinates[kChi2] += reach * (random.normal() - coordinates[kChi2]);
    chart.to_points({coordinates.data(), 1, kShapeCount}, {point.data(), 1, kParameterCount});
    for (const Parameter d : {kMassRatio, kChi1, kChi2}) {
      point[d] = std::clamp(point[d], priors[d].value_at(-2), priors[d].value_at(2));
    }
    starts_[count++] = point;
  }
  return count;
}

void BlindSearch::climb_all(Round& round, size_t count, Span<const Prior> priors,
                            FastLikelihood& fast, Executor& executor) {
  Findings& findings = round.findings;
  fast.sketch(findings.best);
  const Chart chart(priors, likelihood_.observatory(), findings.anchor);
  const AmplitudePrior amplitude_prior(priors, findings.snr);
  const LocalOptimiser optimiser(fast.view(), fast.nodes(), chart, amplitude_prior);
  executor.run(count, [&](size_t i, size_t) { modes_[i] = optimiser.climb(starts_[i]); });

  // The nodes change between rounds, so the gain is over the former best on the new ones.
  const double former = modes_[0].log_mass;
  const auto is_lighter = [](const auto& a, const auto& b) { return a.log_mass < b.log_mass; };
  findings.best = starts_[std::max_element(modes_.begin(), modes_.begin() + count, is_lighter) -
                          modes_.begin()];
  findings.modes = sampler::select_distinct(modes_.first(count), kMaxModes, kLogMassRange);
  if (findings.modes.empty()) return;
  round.gain = findings.modes[0].log_mass - former;
  for (size_t m = 0; m < findings.modes.size(); ++m) {
    starts_[m] = findings.best;
    chart.to_points({findings.modes[m].mean().data(), 1, kShapeCount},
                    {starts_[m].data(), 1, kParameterCount});
  }
  double log_likelihood = 0;
  evaluate_on_grid(fast.view(), fast.nodes(), {findings.best.data(), 1, kParameterCount},
                   {&log_likelihood, 1});
  findings.snr = std::sqrt(std::max(0.0, 2 * log_likelihood));
}

std::pair<Point, double> BlindSearch::match_templates(RandomKey key, Executor& executor) {
  candidates_ = templates_.run(key, executor);
  return {templates_.as_seen(candidates_[0]), std::sqrt(candidates_[0].match.snr_squared)};
}

BlindSearch::Findings BlindSearch::find_modes(Span<const Prior> priors, Rows<const double> guesses,
                                              FastLikelihood& fast, RandomKey key,
                                              Executor& executor) {
  Round round;
  Findings& findings = round.findings;
  round.candidates = candidates_;
  const Match& match = round.candidates[0].match;
  findings.snr = std::sqrt(match.snr_squared);
  findings.anchor.arrival_s = match.arrival_s;
  if (match.snr_squared < kNoiseSnrSquared) return findings;

  Random random(key, Purpose::kModeSurvey);
  for (size_t i = 0; i < kRandomStarts; ++i) starts_[i] = random_start(round, priors, random);
  const Round leader = {findings, round.candidates.first(2)};
  findings.best = random_start(leader, priors, random);
  for (size_t i = 0; i < std::min(kRandomStarts, guesses.count()); ++i) {
    copy(guesses[i], starts_[i]);
  }
  if (guesses.count() > 0) findings.best = starts_[0];
  fast.sketch(findings.best);
  findings.anchor.frequency_hz = loud_frequency_hz(fast, findings.best);
  climb_all(round, kRandomStarts, priors, fast, executor);

  for (int count = 0; count < kMaxRounds && !findings.modes.empty(); ++count) {
    climb_all(round, add_starts_near_best(round, findings.modes.size(), priors, random), priors,
              fast, executor);
    if (round.gain < kLeastGain) break;
  }
  findings.is_clear = findings.snr >= kClearSnr && !findings.modes.empty();
  if (!findings.is_clear) {
    // The chart must then serve the whole prior, for which no one frequency is a clock.
    findings.anchor.frequency_hz = 0;
    if (!findings.modes.empty()) climb_all(round, findings.modes.size(), priors, fast, executor);
    return findings;
  }
  const Chart chart(priors, likelihood_.observatory(), findings.anchor);
  const AmplitudePrior amplitude_prior(priors, findings.snr);
  const LocalOptimiser optimiser(fast.view(), fast.nodes(), chart, amplitude_prior);
  const Rows<const double> on_ridge =
      ridge_survey_.run(optimiser, findings.best, findings.modes[0], random, executor);

  findings.anchor.ridge = Ridge(on_ridge);
  findings.anchor.middle_longitude = middle_longitude(chart, findings.modes);
  climb_all(round, findings.modes.size(), priors, fast, executor);
  findings.is_clear = !findings.modes.empty();
  for (sampler::Mode& mode : modes_.first(findings.modes.size())) widen_along_ridge(on_ridge, mode);
  return findings;
}

}  // namespace knell::mbhb
