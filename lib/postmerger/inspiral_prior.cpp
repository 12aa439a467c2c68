#include "lib/postmerger/inspiral_prior.hpp"

#include <cmath>
#include <tuple>

namespace knell::postmerger {
namespace {

constexpr std::array kPredictions = {&Frequencies::peak_hz, &Frequencies::spiral_hz,
                                     &Frequencies::two_minus_zero_hz};

/// Cells grow from the first size until few enough are occupied.
constexpr double kFirstCellHz = 1;
constexpr double kCellGrowth = 1.4;

/// A Gaussian with no bound is cut at the Nyquist frequency if that is this many sigma or nearer.
constexpr double kGaussianReach = 5;

Prior redshifted(Prior prior, double redshift) {
  prior.minimum /= 1 + redshift;
  prior.maximum /= 1 + redshift;
  if (prior.kind == Prior::Kind::kNormal) {
    prior.mean /= 1 + redshift;
    prior.sigma /= 1 + redshift;
  }
  return prior;
}

}  // namespace

InspiralPrior::InspiralPrior(Arena& arena, size_t draw_count)
    : members_(arena.take<Member>(draw_count)),
      places_(arena.take<Place>(draw_count)),
      components_(arena.take<Component>(std::min(draw_count, kMaxComponents))) {}

size_t InspiralPrior::workspace_size(size_t draw_count) {
  return Arena::measure([&](Arena& arena) { return InspiralPrior(arena, draw_count); });
}

Result<InspiralPrior> InspiralPrior::create(const InspiralSettings& settings,
                                            Span<const Oscillator> oscillators,
                                            Span<const InspiralDraw> draws, Arena& arena) {
  if (draws.size() > kMaxDraws) return Error::kSizeMismatch;
  InspiralPrior prior(arena, draws.size());
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  prior.settings_ = settings;
  double heaviest = 0;
  for (const InspiralDraw& draw : draws) {
    KNELL_TRY(draw.validate());
    heaviest = std::max(heaviest, draw.weight);
  }
  size_t kept = 0;
  double kept_weight = 0;
  double lost_weight = 0;
  for (InspiralDraw draw : draws) {
    draw.weight /= heaviest;
    if (!(draw.weight > 0)) continue;
    const std::optional<Member> member = prior.admit(draw, oscillators);
    (member ? kept_weight : lost_weight) += draw.weight;
    if (member) prior.members_[kept++] = *member;
  }
  if (kept == 0) return Error::kOutOfRange;
  prior.members_ = prior.members_.first(kept);
  prior.places_ = prior.places_.first(kept);
  for (Member& member : prior.members_) member.draw.weight /= kept_weight;
  prior.summary_.share_left_out = lost_weight / (kept_weight + lost_weight);
  prior.summarise();
  prior.make_components();
  return prior;
}

std::array<Prior, kMaxOscillators> InspiralPrior::priors_of(const Member& member) const {
  const double nyquist_hz = settings_.band.sample_rate_hz / 2;
  std::array priors = frequency_priors(
      {{}, member.type, settings_.preset, settings_.truncate_sigma}, member.predicted);
  for (Prior& prior : priors) {
    prior = redshifted(prior, member.draw.redshift);
    const double top_hz =
        std::isinf(prior.maximum) ? prior.mean + kGaussianReach * prior.sigma : prior.maximum;
    if (top_hz > nyquist_hz) prior.maximum = nyquist_hz;
  }
  return priors;
}

std::optional<InspiralPrior::Member> InspiralPrior::admit(
    const InspiralDraw& draw, Span<const Oscillator> oscillators) const {
  const Binary binary = {draw.chirp_mass_msun, draw.lambda_tilde};
  if (!binary.validate().ok()) return std::nullopt;
  const double mass_msun = draw.mean_mass_msun();
  const double radius_km =
      settings_.radius_km.value_or(radius_from_lambda_km(mass_msun, draw.lambda_tilde));
  const Member member = {draw, predicted_frequencies(binary),
                         settings_.spectral_type.value_or(spectral_type(mass_msun, radius_km))};
  const double top_hz = settings_.band.frequency_hz(settings_.band.bin_count() - 1);
  if (member.predicted.two_minus_zero_hz <= 0) return std::nullopt;
  if (member.predicted.peak_hz / (1 + draw.redshift) > top_hz) return std::nullopt;
  const std::array priors = priors_of(member);
  for (const Oscillator oscillator : oscillators) {
    if (!priors[static_cast<size_t>(oscillator)].validate().ok()) return std::nullopt;
  }
  return member;
}

void InspiralPrior::summarise() {
  for (const auto& [draw, predicted, type] : members_) {
    summary_.chirp_mass_msun += draw.weight * draw.chirp_mass_msun;
    summary_.lambda_tilde += draw.weight * draw.lambda_tilde;
    summary_.redshift += draw.weight * draw.redshift;
    for (const auto each : kPredictions) {
      summary_.redshifted.*each += draw.weight * predicted.*each / (1 + draw.redshift);
    }
    summary_.type_shares[static_cast<size_t>(type)] += draw.weight;
    const Advisories care = advisories({draw.chirp_mass_msun, draw.lambda_tilde});
    if (care.chirp_mass_outside_calibration || care.lambda_tilde_outside_calibration) {
      summary_.share_outside_calibration += draw.weight;
    }
    if (care.prompt_collapse_likely) summary_.share_likely_to_collapse += draw.weight;
  }
}

void InspiralPrior::make_components() {
  double cell_hz = kFirstCellHz;
  while (sort_into_cells(cell_hz) > kMaxComponents) cell_hz *= kCellGrowth;
  size_t count = 0;
  for (size_t first = 0, end = 1; end <= places_.size(); ++end) {
    if (end < places_.size() && places_[end].cell == places_[first].cell) continue;
    components_[count++] = merge(first, end - first);
    first = end;
  }
  components_ = components_.first(count);
}

size_t InspiralPrior::sort_into_cells(double cell_hz) {
  for (std::uint32_t i = 0; i < places_.size(); ++i) {
    const Member& member = members_[i];
    const auto cell_of = [&](double source_hz) {
      return static_cast<std::int32_t>(source_hz / (1 + member.draw.redshift) / cell_hz);
    };
    const auto& [peak_hz, spiral_hz, two_minus_zero_hz] = member.predicted;
    places_[i] = {{static_cast<std::int32_t>(member.type), cell_of(peak_hz), cell_of(spiral_hz),
                   cell_of(two_minus_zero_hz), cell_of(kHighestHz)},
                  i,
                  0};
  }
  std::ranges::sort(places_, [](const Place& a, const Place& b) {
    return std::tie(a.cell, a.member) < std::tie(b.cell, b.member);
  });
  size_t occupied = 1;
  for (size_t i = 1; i < places_.size(); ++i) {
    if (places_[i].cell != places_[i - 1].cell) ++occupied;
  }
  return occupied;
}

InspiralPrior::Component InspiralPrior::merge(size_t first, size_t count) {
  // A running mean, which leaves identical draws exactly as they are.
  Member mean = members_[places_[first].member];
  double weight = 0;
  for (Place& place : places_.subspan(first, count)) {
    const Member& member = members_[place.member];
    place.weight_so_far = weight += member.draw.weight;
    const double share = weight > 0 ? member.draw.weight / weight : 0;
    for (const auto each : kPredictions) {
      mean.predicted.*each += share * (member.predicted.*each - mean.predicted.*each);
    }
    mean.draw.redshift += share * (member.draw.redshift - mean.draw.redshift);
  }
  return {weight, priors_of(mean), first, count};
}

bool InspiralPrior::varies(Oscillator oscillator) const {
  const auto index = static_cast<size_t>(oscillator);
  return std::ranges::any_of(components_, [&](const Component& component) {
    return component.priors[index] != components_[0].priors[index];
  });
}

Prior InspiralPrior::envelope(Oscillator oscillator) const {
  const auto index = static_cast<size_t>(oscillator);
  if (!varies(oscillator)) return components_[0].priors[index];
  double minimum_hz = math::kInfinity, maximum_hz = -math::kInfinity;
  double lower_hz = math::kInfinity, upper_hz = -math::kInfinity;  // One sigma from the median.
  for (const Component& component : components_) {
    const Prior& prior = component.priors[index];
    minimum_hz = std::min(minimum_hz, prior.minimum);
    maximum_hz = std::max(maximum_hz, prior.maximum);
    lower_hz = std::min(lower_hz, prior.value_at(-1));
    upper_hz = std::max(upper_hz, prior.value_at(1));
  }
  maximum_hz = std::min(maximum_hz, settings_.band.sample_rate_hz / 2);
  if (std::isfinite(minimum_hz)) return Prior::uniform(minimum_hz, maximum_hz);
  return Prior::normal((lower_hz + upper_hz) / 2, (upper_hz - lower_hz) / 2, minimum_hz,
                       maximum_hz);
}

const InspiralPrior::Member& InspiralPrior::pick(const Component& component, double uniform) const {
  const Span<const Place> places = places_.subspan(component.first, component.count);
  const Place* place =
      std::ranges::lower_bound(places, uniform * component.weight, {}, &Place::weight_so_far);
  return members_[place->member];
}

}  // namespace knell::postmerger
