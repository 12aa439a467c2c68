#include "lib/postmerger/joint_prior.hpp"

#include <cmath>
#include <numeric>

#include "lib/math/random.hpp"

namespace knell::postmerger {
namespace {

/// Steps that no sampler reaches, for streams of the prior's own.
constexpr std::uint64_t kInspiralStep = UINT64_MAX;
constexpr std::uint64_t kStrengthStep = UINT64_MAX - 1;

/// Of draws with no detectable oscillator, for subsets to be measured from a fit's draws.
constexpr double kLargestSilentShare = 0.05;

/// log10 of A T^(3/4), with T up to 10 ms: between the line's height A T, by which faint and
/// lasting noise could win, and the root of its energy, by which the merger's brief burst could.
double strength(Span<const double> oscillator) {
  return oscillator[kLog10Amplitude] + 0.75 * std::min(oscillator[kLog10DampingTime], -2.0);
}

/// Of a subset that is not empty.
size_t strongest_of(Span<const double> point, Subset subset) {
  const auto strength_of = [&](size_t j) { return strength(point.subspan(j * kFieldCount)); };
  auto strongest = static_cast<size_t>(std::countr_zero(subset));
  for (size_t j = strongest + 1; j < point.size() / kFieldCount; ++j) {
    if (holds(subset, j) && strength_of(j) > strength_of(strongest)) strongest = j;
  }
  return strongest;
}

using PerOscillator = std::array<double, kMaxOscillators>;

/// Each oscillator's chance, under the prior, to be the strongest of each subset. Every draw is
/// used in each rotation of the oscillators, so that among all, equal priors give exactly equal
/// chances.
PerSubset<PerOscillator> chances_to_be_strongest(Span<const Prior> priors) {
  constexpr size_t kBatch = 128;
  constexpr size_t kBatchCount = 64;
  const size_t oscillators = priors.size() / kFieldCount;
  const double share = 1 / static_cast<double>(kBatch * kBatchCount * oscillators);
  std::array<double, kBatch * kMaxOscillators * kFieldCount> normal_storage{};
  auto value_storage = normal_storage;
  const Rows<double> normal(normal_storage.data(), kBatch, priors.size());
  const Rows<double> values(value_storage.data(), kBatch, priors.size());
  Random random({0, kStrengthStep}, Purpose::kPriorDraw);
  PerSubset<PerOscillator> chances{};
  for (size_t round = 0; round < kBatchCount * oscillators; ++round) {
    if (round % oscillators == 0) random.fill_normal(normal.flat());
    from_normal(priors, normal, values);
    for (size_t i = 0; i < kBatch; ++i) {
      for (Subset subset = 1; subset <= all_of(oscillators); ++subset) {
        chances[subset][strongest_of(values[i], subset)] += share;
      }
      std::rotate(normal[i].begin(), normal[i].begin() + kFieldCount, normal[i].end());
    }
  }
  return chances;
}

double mass_between(const Prior& prior, double low, double high) {
  std::array ends = {std::max(low, prior.minimum), std::min(high, prior.maximum)};
  if (ends[0] >= ends[1]) return 0;
  prior.to_normal(absl::MakeSpan(ends));
  return math::normal_cdf(ends[1]) - math::normal_cdf(ends[0]);
}

/// A uniform or normal prior, whose height is added to `log_height`.
MixtureLine line_of(const Prior& prior, double& log_height) {
  const bool is_normal = prior.kind == Prior::Kind::kNormal;
  const MixtureLine line = {prior.minimum, prior.maximum, prior.mean,
                            is_normal ? 1 / prior.sigma : 0};
  const double inside_hz = prior.value_at(0);
  log_height += prior.log_density(inside_hz) - line.log_shape(inside_hz);
  return line;
}

/// `columns` say where a point has the frequency of each of the components' lines.
MixtureSums sums_at(Span<const MixtureComponent> components, Span<const size_t> columns,
                    Rows<const double> points, const PerLane<double>& thresholds = {}) {
  std::array<PerLane<double>, kMaxOscillators> frequencies_hz{};
  for (size_t line = 0; line < columns.size(); ++line) {
    gather(points, columns[line], frequencies_hz[line]);
  }
  return sum_mixture(components, {frequencies_hz.data(), columns.size()}, points.count(),
                     thresholds);
}

}  // namespace

JointPrior::JointPrior(Arena& arena, const InspiralPrior& inspiral)
    : inspiral_(inspiral),
      components_(arena.take<MixtureComponent>(inspiral.components().size())),
      peak_components_(arena.take<MixtureComponent>(inspiral.components().size())) {}

size_t JointPrior::workspace_size(const InspiralPrior& inspiral) {
  return Arena::measure([&](Arena& arena) { return JointPrior(arena, inspiral); });
}

Result<JointPrior> JointPrior::create(const InspiralPrior& inspiral,
                                      Span<const Oscillator> oscillators, Span<const Prior> priors,
                                      Subset present, Arena& arena) {
  if (!is_point_size(priors.size()) || priors.size() / kFieldCount != oscillators.size() ||
      present == 0 || present > all_of(oscillators.size())) {
    return Error::kSizeMismatch;
  }
  JointPrior joint(arena, inspiral);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  for (size_t k = 0; k < joint.components_.size(); ++k) {
    joint.components_[k].log_height = math::log(inspiral.components()[k].weight);
  }
  joint.subset_norms_.fill(1);
  const size_t peak = std::ranges::find(oscillators, Oscillator::kPeak) - oscillators.begin();
  if (inspiral.preset() == Preset::kDefault && peak < oscillators.size()) {
    joint.protect_peak(peak, oscillators, oscillator_part(priors));
  }
  joint.envelope_log_height_ = math::log(joint.subset_norms_[present]);
  for (size_t j = 0, place = 0; j < oscillators.size(); ++j) {
    if (!holds(present, j)) continue;
    const Prior& prior = priors[j * kFieldCount + kFrequency];
    if (joint.follows_mixture(oscillators[j], prior)) {
      joint.add_line(place, oscillators[j], prior);
      if (j == peak && joint.protects_peak_) joint.update_by_peak(place);
    }
    joint.free_ranges_[place++] = joint.free_ranges_[j];
  }
  return joint;
}

bool JointPrior::follows_mixture(Oscillator oscillator, const Prior& prior) const {
  return inspiral_.varies(oscillator) && prior == inspiral_.envelope(oscillator);
}

void JointPrior::add_line(size_t place, Oscillator oscillator, const Prior& envelope) {
  for (size_t k = 0; k < components_.size(); ++k) {
    const Prior& prior = inspiral_.components()[k].priors[static_cast<size_t>(oscillator)];
    components_[k].lines[line_count_] = line_of(prior, components_[k].log_height);
  }
  envelopes_[line_count_] = line_of(envelope, envelope_log_height_);
  columns_[line_count_++] = place * kFieldCount + kFrequency;
}

void JointPrior::update_by_peak(size_t place) {
  for (size_t k = 0; k < components_.size(); ++k) {
    const InspiralPrior::Component& component = inspiral_.components()[k];
    MixtureComponent& own = peak_components_[k];
    own.log_height = math::log(component.weight);
    own.lines[0] =
        line_of(component.priors[static_cast<size_t>(Oscillator::kPeak)], own.log_height);
  }
  peak_column_ = place * kFieldCount + kFrequency;
}

void JointPrior::protect_peak(size_t peak, Span<const Oscillator> oscillators,
                              Span<const Prior> priors) {
  const Subset all = all_of(oscillators.size());
  const PerSubset<PerOscillator> chances = chances_to_be_strongest(priors);
  if (chances[all][peak] == 0) return;  // The user's priors say that it is not the main peak.
  const Prior& peak_prior = priors[peak * kFieldCount + kFrequency];
  peak_range_ = {peak_prior.minimum, peak_prior.maximum};
  for (size_t j = 0; j < oscillators.size(); ++j) {
    if (j == peak || !follows_mixture(oscillators[j], priors[j * kFieldCount + kFrequency])) {
      continue;
    }
    protects_peak_ = true;
    for (const InspiralPrior::Component& component : inspiral_.components()) {
      const Prior& own = component.priors[static_cast<size_t>(oscillators[j])];
      free_ranges_[j] = free_ranges_[j].within({own.minimum, own.maximum});
    }
  }
  if (!protects_peak_) return;

  subset_norms_.fill(0);
  for (size_t k = 0; k < components_.size(); ++k) {
    const InspiralPrior::Component& component = inspiral_.components()[k];
    const PerOscillator forbidden = forbidden_masses(component, oscillators);
    const auto allowed = [&](Subset subset) {
      return 1 -
             std::inner_product(forbidden.begin(), forbidden.end(), chances[subset].begin(), 0.0);
    };
    components_[k].log_height -= math::log(allowed(all));
    for (Subset subset = 1; subset <= all; ++subset) {
      subset_norms_[subset] +=
          component.weight * (holds(subset, peak) ? allowed(subset) : 1) / allowed(all);
    }
  }
}

PerOscillator JointPrior::forbidden_masses(const InspiralPrior::Component& component,
                                           Span<const Oscillator> oscillators) const {
  PerOscillator masses{};
  for (size_t j = 0; j < oscillators.size(); ++j) {
    const Prior& prior = component.priors[static_cast<size_t>(oscillators[j])];
    const auto mass = [&](Range range) { return mass_between(prior, range.low_hz, range.high_hz); };
    masses[j] = mass(peak_range_) - mass(peak_range_.within(free_ranges_[j]));
  }
  return masses;
}

void JointPrior::correct(Subset fitted, PerSubset<SubsetRatio>& ratios) const {
  if (!protects_peak_) return;
  const Subset all = all_of(size_of(fitted));
  // Where nothing is loud, a quiet oscillator may be the strongest, and then it is not free.
  const bool is_measurable = ratios[all].detectable[0] < kLargestSilentShare;
  Subset own = 1;
  for (Subset subset = 1; subset < fitted; ++subset) {
    if ((subset & ~fitted) != 0) continue;
    SubsetRatio& ratio = ratios[own++];
    if (!is_measurable) ratio = {};
    for (double* each : {&ratio.value, &ratio.error, &ratio.limit}) {
      *each *= subset_norms_[fitted] / subset_norms_[subset];
    }
  }
}

bool JointPrior::takes_the_peaks_place(Span<const double> point) const {
  const size_t strongest = strongest_of(point, all_of(point.size() / kFieldCount));
  const double f_hz = point[strongest * kFieldCount + kFrequency];
  return peak_range_.holds(f_hz) && !free_ranges_[strongest].holds(f_hz);
}

MixtureSums JointPrior::update_sums_at(Rows<const double> points,
                                       const PerLane<double>& thresholds) const {
  if (peak_column_) return sums_at(peak_components_, {&*peak_column_, 1}, points, thresholds);
  return sums_at(components_, {columns_.data(), line_count_}, points, thresholds);
}

PerLane<double> JointPrior::log_ratios(Rows<const double> points) const {
  PerLane<double> ratios = sums_at(components_, {columns_.data(), line_count_}, points).densities;
  math::log(ratios, absl::MakeSpan(ratios));
  for (size_t i = 0; i < points.count(); ++i) {
    ratios[i] -= envelope_log_height_;
    for (size_t line = 0; line < line_count_; ++line) {
      ratios[i] -= envelopes_[line].log_shape(points[i][columns_[line]]);
    }
    if (takes_the_peaks_place(points[i])) ratios[i] = -math::kInfinity;
  }
  return ratios;
}

void JointPrior::add_log_ratios(Rows<const double> points, double factor, Span<double> totals,
                                Executor& executor) const {
  for_each_chunk(executor, points.count(), math::kMaxLanes,
                 [&](size_t first, size_t count, size_t) {
                   const PerLane<double> ratios = log_ratios(points.slice(first, count));
                   for (size_t i = 0; i < count; ++i) totals[first + i] += factor * ratios[i];
                 });
}

void JointPrior::draw_inspirals(Rows<const double> points, std::uint64_t seed, Rows<double> rows,
                                Executor& executor) const {
  for_each_chunk(
      executor, points.count(), math::kMaxLanes, [&](size_t first, size_t count, size_t) {
        Random random({seed, kInspiralStep}, Purpose::kPriorDraw, first);
        PerLane<double> thresholds = update_sums_at(points.slice(first, count), {}).densities;
        for (double& threshold : thresholds) threshold *= random.uniform();
        const PerLane<double> picks =
            update_sums_at(points.slice(first, count), thresholds).counts_below;
        for (size_t i = 0; i < count; ++i) {
          const auto& component = inspiral_.components()[static_cast<size_t>(picks[i])];
          const InspiralPrior::Member& member = inspiral_.pick(component, random.uniform());
          rows[0][first + i] = member.draw.chirp_mass_msun;
          rows[1][first + i] = member.draw.lambda_tilde;
          rows[2][first + i] = static_cast<double>(member.type);
        }
      });
}

}  // namespace knell::postmerger
