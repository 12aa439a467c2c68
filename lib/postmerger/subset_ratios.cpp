#include "lib/postmerger/subset_ratios.hpp"

#include <algorithm>
#include <cmath>

#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"

namespace knell::postmerger {
namespace {

constexpr double kQuietSnr = 1;

/// Let F be the prior's chance that an oscillator of a given shape is quiet. Then 1 / F among the
/// quiet has a mean of 1 at every shape. It is capped, since F may be 0, and renormalised.
constexpr double kLeastQuietChance = 0.1;
constexpr size_t kPriorDrawCount = 1024;

/// A quiet oscillator lowers the likelihood, in the mean over its prior, by no more than this.
constexpr double kQuietLikelihood = 0.9;

/// Where removing quiet oscillators raises ln L by more than this, the draws are thinning out, and
/// about as much again of the mean may lie beyond the last of them.
constexpr double kTailLogRatio = 3;
constexpr double kTailDoubt = 2;

/// In strain units: so loud that ln L is -(h|h)/2, whatever the data are.
constexpr double kLog10ProbeAmplitude = 8;

constexpr size_t kMinSnapshots = 4;
constexpr size_t kChainGroups = 64;

size_t used_snapshots(const ChainDraws& draws) {
  const size_t wanted = divide_rounding_up(draws.wanted_draws, draws.chain_count);
  return std::min(std::max(wanted, kMinSnapshots), draws.points.count() / draws.chain_count);
}

/// Log amplitudes become the prior's mass below them.
void to_mass_below(const Prior& prior, Span<double> values) {
  if (prior.kind == Prior::Kind::kFixed) {
    for (double& value : values) value = value > prior.minimum ? 1 : 0;
    return;
  }
  for (double& value : values) value = std::clamp(value, prior.minimum, prior.maximum);
  prior.to_normal(values);
  math::normal_cdf(values, values);
}

/// What the prior says about an oscillator's being quiet.
struct QuietPrior {
  double chance = 0;
  double norm = 0;  ///< The mean of 1 / max(F, kLeastQuietChance) among the quiet, times `chance`.
  double norm_relative_variance = 0;
};

/// One of the draws that are used.
struct Draw {
  size_t row = 0;
  Subset quiet = 0;
  Subset detectable = 0;
  std::array<double, kMaxOscillators> quiet_chances{};  ///< F, or kLeastQuietChance if more.
};

class Estimator {
 public:
  Estimator(Arena& arena, const Likelihood& likelihood, const ChainDraws& chains,
            size_t worker_count)
      : likelihood_(likelihood), chains_(chains) {
    const size_t count = used_snapshots(chains) * chains.chain_count;
    const size_t room = std::max(count, kPriorDrawCount);
    draws_ = arena.take<Draw>(count);
    points_ = arena.take_uninitialised<double>(room * chains.points.width());
    values_ = arena.take_uninitialised<double>(room);
    own_priors_ = arena.take<Prior>(chains.points.width());
    scratch_ = arena.take_uninitialised<std::byte>(likelihood.scratch_size(worker_count));
  }

  Status run(Span<const Prior> priors, std::uint64_t seed, Executor& executor,
             PerSubset<SubsetRatio>& ratios) {
    choose_draws();
    for (size_t j = 0; j < oscillator_count(); ++j) {
      const Span<const Prior> own = copy_subset(priors, only(j), own_priors_);
      KNELL_TRY(classify_draws(j, own[kLog10Amplitude], executor));
      if (oscillator_count() == 1) break;
      KNELL_TRY(survey_prior(j, own, Random({seed, 0}, Purpose::kPriorDraw, 1 + j), executor));
    }
    const Subset all = all_of(oscillator_count());
    for (Subset subset = 1; subset < all; ++subset) {
      const Rows<double> points = gather(subset, all & ~subset);
      KNELL_TRY(evaluate(points, executor));
      ratios[subset] = ratio_without(all & ~subset);
    }
    ratios[all] = {1, 0, 1, {}};
    for (const Draw& draw : draws_) ratios[all].detectable[draw.detectable] += 1 / draw_count();
    return Ok{};
  }

 private:
  [[nodiscard]] size_t oscillator_count() const { return chains_.points.width() / kFieldCount; }
  [[nodiscard]] double draw_count() const { return static_cast<double>(draws_.size()); }

  /// Whole snapshots, evenly spaced back from the last.
  void choose_draws() {
    const size_t chain_count = chains_.chain_count;
    const size_t stored = chains_.points.count() / chain_count;
    const size_t used = used_snapshots(chains_);
    for (size_t i = 0; i < draws_.size(); ++i) {
      const size_t snapshot = stored - 1 - i / chain_count * stored / used;
      draws_[i].row = snapshot * chain_count + i % chain_count;
    }
  }

  /// A subset's parameters, from each draw in which `quiet` are so.
  [[nodiscard]] Rows<double> gather(Subset subset, Subset quiet) const {
    const size_t width = size_of(subset) * kFieldCount + chains_.points.width() % kFieldCount;
    size_t count = 0;
    for (const Draw& draw : draws_) {
      if ((draw.quiet & quiet) != quiet) continue;
      copy_subset(chains_.points[draw.row], subset, points_.subspan(width * count++));
    }
    return {points_.data(), count, width};
  }

  Status evaluate(Rows<const double> points, Executor& executor) const {
    return likelihood_.evaluate(points, values_.first(points.count()), executor, Arena(scratch_));
  }

  /// Gives, for points of one oscillator, the log10 A at which its SNR would be kQuietSnr.
  Result<Span<double>> find_quiet_amplitudes(Rows<double> points, Executor& executor) const {
    const double probe = math::log10(likelihood_.weights().strain_unit) + kLog10ProbeAmplitude;
    for (size_t i = 0; i < points.count(); ++i) points[i][kLog10Amplitude] = probe;
    KNELL_TRY(evaluate(points, executor));
    const Span<double> values = values_.first(points.count());
    for (double& value : values) value = std::clamp(-2 * value / math::square(kQuietSnr), 1., 1e99);
    math::log(values, values);
    for (double& value : values) value = probe - value / (2 * math::kLn10);
    return values;
  }

  Status classify_draws(size_t oscillator, const Prior& amplitude_prior, Executor& executor) {
    const auto found = find_quiet_amplitudes(gather(only(oscillator), 0), executor);
    KNELL_TRY(found);
    const Span<double> values = *found;
    const double detectable_excess = math::log10(kDetectableSnr / kQuietSnr);
    for (size_t i = 0; i < draws_.size(); ++i) {
      Draw& draw = draws_[i];
      const double amplitude = chains_.points[draw.row][oscillator * kFieldCount + kLog10Amplitude];
      if (amplitude < values[i]) draw.quiet |= only(oscillator);
      if (amplitude >= values[i] + detectable_excess) draw.detectable |= only(oscillator);
    }
    to_mass_below(amplitude_prior, values);
    for (size_t i = 0; i < draws_.size(); ++i) {
      draws_[i].quiet_chances[oscillator] = std::max(values[i], kLeastQuietChance);
    }
    return Ok{};
  }

  Status survey_prior(size_t oscillator, Span<const Prior> priors, Random random,
                      Executor& executor) {
    const Rows<double> points(points_.data(), kPriorDrawCount, priors.size());
    random.fill_normal(points.flat());
    from_normal(priors, points, points);
    const auto found = find_quiet_amplitudes(points, executor);
    KNELL_TRY(found);
    const Span<double> values = *found;
    to_mass_below(priors[kLog10Amplitude], values);
    const double chance = math::mean(values);
    if (chance < 1.0 / kPriorDrawCount) return Ok{};
    for (double& value : values) value /= std::max(value, kLeastQuietChance);
    const double norm = math::mean(values);
    quiet_priors_[oscillator] = {chance, norm,
                                 math::variance(values) / (norm * norm * kPriorDrawCount)};
    return Ok{};
  }

  /// The product for several oscillators.
  [[nodiscard]] QuietPrior quiet_prior_of(Subset rest) const {
    QuietPrior joint = {1, 1, 0};
    for (size_t j = 0; j < oscillator_count(); ++j) {
      if (!holds(rest, j)) continue;
      joint.chance *= kQuietLikelihood * quiet_priors_[j].chance;
      joint.norm *= quiet_priors_[j].norm;
      joint.norm_relative_variance += quiet_priors_[j].norm_relative_variance;
    }
    return joint;
  }

  /// `values_` holds ln L without `rest`, for each draw in which they are quiet.
  [[nodiscard]] SubsetRatio ratio_without(Subset rest) const {
    SubsetRatio ratio;
    const QuietPrior prior = quiet_prior_of(rest);
    if (prior.chance == 0) return ratio;

    std::array<double, kChainGroups> groups{};
    double tail = 0;
    size_t visits = 0;
    for (const Draw& draw : draws_) {
      if ((draw.quiet & rest) != rest) continue;
      const double log_ratio = values_[visits++] - chains_.log_likelihoods[draw.row];
      double term = math::exp(log_ratio) / (prior.norm * draw_count());
      for (size_t j = 0; j < oscillator_count(); ++j) {
        if (holds(rest, j)) term /= draw.quiet_chances[j];
      }
      groups[draw.row % chains_.chain_count % kChainGroups] += term;
      ratio.detectable[draw.detectable] += term;
      if (log_ratio > kTailLogRatio) tail += term;
    }
    ratio.value = math::sum(groups);
    for (double& share : ratio.detectable) share = ratio.value > 0 ? share / ratio.value : 0;

    // What one more independent visit would add stands for the error where there are few or none.
    const double independent_draws = std::min(draw_count(), chains_.effective_draws);
    const double one_visit = 1 / (independent_draws * prior.chance);
    const double variance = kChainGroups * math::variance(groups) +
                            math::square(ratio.value) * prior.norm_relative_variance +
                            math::square(kTailDoubt * tail);
    ratio.error = std::sqrt(variance + math::square(one_visit));
    ratio.limit = ratio.value + 3 * std::sqrt(variance) + 5 * one_visit;
    return ratio;
  }

  Likelihood likelihood_;
  ChainDraws chains_;
  Span<Draw> draws_;
  Span<double> points_;
  Span<double> values_;
  Span<Prior> own_priors_;
  Span<std::byte> scratch_;
  std::array<QuietPrior, kMaxOscillators> quiet_priors_{};
};

}  // namespace

size_t subset_ratios_scratch_size(const Likelihood& likelihood, const ChainDraws& draws,
                                  size_t worker_count) {
  if (draws.chain_count == 0) return 0;
  return Arena::measure(
      [&](Arena& arena) { return Estimator(arena, likelihood, draws, worker_count); });
}

Status find_subset_ratios(const Likelihood& likelihood, Span<const Prior> priors,
                          const ChainDraws& draws, std::uint64_t seed, Executor& executor,
                          Arena scratch, PerSubset<SubsetRatio>& ratios) {
  if (!is_point_size(priors.size()) || draws.points.width() != priors.size() ||
      draws.log_likelihoods.size() != draws.points.count()) {
    return Error::kSizeMismatch;
  }
  if (draws.chain_count < kChainGroups || draws.points.count() < draws.chain_count ||
      !(draws.effective_draws > 0)) {
    return Error::kInvalidArgument;
  }
  Estimator estimator(scratch, likelihood, draws, executor.worker_count());
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  return estimator.run(priors, seed, executor, ratios);
}

}  // namespace knell::postmerger
