#include "lib/mbhb/flow_proposal.hpp"

#include "lib/mbhb/chart.hpp"
#include "lib/mbhb/flow_examples.hpp"
#include "lib/mbhb/frames.hpp"
#include "lib/mbhb/linear_draw.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kBatch = flow::MatchingPosterior::kBatch;
/// With a smaller share of its draws inside the prior, the network has not seen such data.
constexpr double kLeastAcceptance = 0.004;

/// The best draw may fall short of the template's ln L by this much, plus this share of it.
constexpr double kToleratedShortfall = 20;
constexpr double kToleratedShare = 0.002;

bool is_inside(const Prior& prior, double value) {
  return value >= prior.minimum && value <= prior.maximum;
}

size_t attempt_count(size_t wanted) {
  return std::min(FlowProposal::kMaxAttempts, round_up(wanted, kBatch));
}

/// The network has seen neither signal nor noise beyond its band.
Span<const Bin> within_band(Span<const Bin> bins, const FlowScope& scope) {
  const auto* first = std::ranges::lower_bound(bins, scope.minimum_hz, {}, &Bin::frequency_hz);
  const auto* end = std::ranges::upper_bound(bins, scope.maximum_hz, {}, &Bin::frequency_hz);
  return absl::MakeConstSpan(first, end);
}

}  // namespace

FlowProposal::FlowProposal(Arena& arena, const Likelihood& likelihood, const TrainedFlow& flow,
                           size_t worker_count)
    : likelihood_(likelihood),
      flow_(flow),
      fit_(arena, likelihood.bins().size()),
      summary_(arena.take<Summary>(1)),
      posteriors_(arena.take_each(
          worker_count, [&] { return flow::MatchingPosterior(arena, flow.model.shape); })),
      attempts_(arena.take<Point>(kMaxAttempts)),
      attempt_log_likelihoods_(arena.take<double>(kMaxAttempts)),
      anchors_(arena.take_rows<double>(FastLikelihood::kMaxAnchors, kParameterCount)) {}

// Only the detector's motion tells the sides of its plane apart, and the network is blind to it.
std::optional<Point> FlowProposal::to_source(Span<const double> targets, Random& random) const {
  const Observatory& observatory = likelihood_.observatory();
  Point seen = summary_[0].from_targets(targets, flow_.scope.priors);
  if (random.below(2) == 1) seen[kLatitude] = -seen[kLatitude];
  seen[kLongitude] += observatory.constellation.rotation_phase_rad;
  Point source = to_barycentre_frame(observatory, seen);
  source[kChirpMass] *= doppler_factor(observatory, source, seen[kCoalescenceTime]);
  for (const Parameter d : kShapeParameters) {
    if (!is_inside(flow_.scope.priors[d], source[d])) return std::nullopt;
  }
  return source;
}

void FlowProposal::attempt_batch(const FastLikelihood& fast, Random& random, size_t first,
                                 flow::MatchingPosterior& posterior) {
  std::array<double, kBatch * Summary::kTargetCount> storage{};
  const Rows<double> targets(storage.data(), kBatch, Summary::kTargetCount);
  posterior.draw(random, flow::MatchingPosterior::kDefaultSteps, targets);
  const Span<Point> points = attempts_.subspan(first, kBatch);
  size_t count = 0;
  for (size_t n = 0; n < kBatch; ++n) {
    if (const auto source = to_source(targets[n], random)) points[count++] = *source;
  }
  std::array<Overlaps, kBatch> overlaps;
  integrate(fast.view(), fast.nodes(), {points[0].data(), count, kParameterCount},
            absl::MakeSpan(overlaps));
  const AmplitudePrior prior(flow_.scope.training_priors(), summary_[0].snr);
  for (size_t n = 0; n < kBatch; ++n) {
    const bool is_kept = n < count &&
                         draw_linear_parameters(overlaps[n], prior, random, points[n]) &&
                         is_inside(flow_.scope.priors[kDistance], points[n][kDistance]);
    attempt_log_likelihoods_[first + n] =
        is_kept ? overlaps[n].log_likelihood(amplitudes_of(points[n])) : -math::kInfinity;
  }
}

size_t FlowProposal::draw(const FastLikelihood& fast, RandomKey key, size_t call,
                          Rows<double> points, Span<double> log_likelihoods, Executor& executor) {
  if (!is_conditioned_) {
    executor.run(posteriors_.size(), [&](size_t index, size_t) {
      posteriors_[index].condition(flow_.model, summary_[0].features);
    });
    is_conditioned_ = true;
  }
  const size_t attempts = attempt_count(points.count());
  for_each_chunk(executor, attempts, kBatch, [&](size_t first, size_t, size_t worker) {
    Random random(key, Purpose::kProposal, call * kMaxAttempts + first);
    attempt_batch(fast, random, first, posteriors_[worker]);
  });
  size_t count = 0;
  for (size_t i = 0; i < attempts && count < points.count(); ++i) {
    if (!std::isfinite(attempt_log_likelihoods_[i])) continue;
    copy(attempts_[i], points[count]);
    log_likelihoods[count++] = attempt_log_likelihoods_[i];
  }
  return count;
}

bool FlowProposal::fill(const FastLikelihood& fast, RandomKey key, Rows<double> points,
                        Span<double> log_likelihoods, Executor& executor) {
  double attempts_left = static_cast<double>(points.count()) / kLeastAcceptance;
  size_t count = 0;
  for (size_t call = 0; count < points.count() && attempts_left > 0; ++call) {
    const Rows<double> rest = points.slice(count, points.count());
    attempts_left -= static_cast<double>(attempt_count(rest.count()));
    count += draw(fast, key, call, rest, log_likelihoods.subspan(count), executor);
  }
  return count == points.count();
}

bool FlowProposal::start(const Point& matched, double matched_snr, FastLikelihood& fast,
                         RandomKey key, Executor& executor) {
  if (matched_snr < kLeastFlowSnr) return false;
  const FlowScope& scope = flow_.scope;
  const Span<const Bin> bins = within_band(likelihood_.bins(), scope);
  const double lead_s = scope.usable_lead_s(std::isfinite(likelihood_.view().latest_s));
  if (!fit_.run(scope.arm_s, bins, matched, lead_s, nullptr).ok()) return false;
  const Result<Summary> summary = summarise(fit_);
  if (!summary.ok()) return false;
  summary_[0] = *summary;
  is_conditioned_ = false;

  std::array<double, FastLikelihood::kMaxAnchors> values{};
  if (!fill(fast, key, anchors_, absl::MakeSpan(values), executor)) return false;
  const size_t best = std::ranges::max_element(values) - values.begin();
  fast.heterodyne(anchors_[best], anchors_);
  const double matched_value = math::square(matched_snr) / 2;
  return values[best] >= (1 - kToleratedShare) * matched_value - kToleratedShortfall;
}

}  // namespace knell::mbhb
