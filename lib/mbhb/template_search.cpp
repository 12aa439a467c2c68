#include "lib/mbhb/template_search.hpp"

#include <cmath>

namespace knell::mbhb {
namespace {

constexpr double kBankStep = 1.5e-3;  // In ln(chirp mass).

/// Evolution goes on in stages until the population's middle is this near its best, in SNR^2.
constexpr int kStageGenerations = 10;
constexpr int kMinStages = 2;
constexpr int kMaxStages = 12;
constexpr double kSettledGap = 0.5;
constexpr double kSettledShare = 1e-4;

constexpr int kMaxLighterSearches = 3;
constexpr double kLighterBy = 0.05;  // In ln(chirp mass).

/// The wave passes the constellation up to 500 s from the barycentre, and a wrong template matches
/// at a wrong time.
constexpr double kTimeMarginS = 2000;

Range range_of(const Prior& prior) {
  if (prior.kind != Prior::Kind::kNormal) return {prior.minimum, prior.maximum};
  std::array<double, 2> ends = {-5, 5};
  prior.from_normal(absl::MakeSpan(ends));
  return {ends[0], ends[1]};
}

std::array<Range, 4> binary_ranges(Span<const Prior> priors) {
  const Range mass = range_of(priors[kChirpMass]);
  return {Range{math::log(mass.minimum), math::log(mass.maximum)}, range_of(priors[kMassRatio]),
          range_of(priors[kChi1]), range_of(priors[kChi2])};
}

Range arrival_range(const Prior& coalescence_time) {
  const Range range = range_of(coalescence_time);
  return {range.minimum - kTimeMarginS, range.maximum + kTimeMarginS};
}

size_t bank_size(Range log_chirp_mass) {
  const auto steps =
      static_cast<size_t>((log_chirp_mass.maximum - log_chirp_mass.minimum) / kBankStep);
  return std::max(steps, 4 * TemplateSearch::kPopulation);
}

bool is_better(const TemplateSearch::Candidate& a, const TemplateSearch::Candidate& b) {
  if (a.match.snr_squared != b.match.snr_squared) return a.match.snr_squared > b.match.snr_squared;
  return a.place < b.place;
}

}  // namespace

TemplateSearch::TemplateSearch(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
                               size_t worker_count)
    : ranges_(binary_ranges(priors)),
      matcher_(arena, likelihood, arrival_range(priors[kCoalescenceTime]), worker_count),
      candidates_(arena.take<Candidate>(bank_size(ranges_[0]))),
      best_(arena.take<Candidate>(kPopulation)),
      templates_(arena.take_rows<double>(bank_size(ranges_[0]), ranges_.size())),
      matches_(arena.take<Match>(bank_size(ranges_[0]))) {}

void TemplateSearch::write_binary(const Candidate& candidate, Span<double> point) const {
  for (size_t d = 0; d < ranges_.size(); ++d) {
    point[d] = ranges_[d].minimum + candidate.place[d] * (ranges_[d].maximum - ranges_[d].minimum);
  }
  point[kChirpMass] = math::exp(point[kChirpMass]);
}

Point TemplateSearch::as_seen(const Candidate& candidate) const {
  Point point{};
  write_binary(candidate, absl::MakeSpan(point));
  point[kCoalescenceTime] = candidate.match.arrival_s;
  return point;
}

void TemplateSearch::match(Span<Candidate> candidates, Executor& executor) {
  for (size_t i = 0; i < candidates.size(); ++i) write_binary(candidates[i], templates_[i]);
  matcher_.match(templates_.slice(0, candidates.size()), matches_, executor);
  for (size_t i = 0; i < candidates.size(); ++i) candidates[i].match = matches_[i];
}

// Each member steps towards one of the best, and by the difference of two others (Zhang and
// Sanderson's current-to-pbest), which follows a ridge in any direction.
void TemplateSearch::evolve(double heaviest_place, Random& random, Executor& executor) {
  const Span<Candidate> population = candidates_.first(kPopulation);
  const Span<Candidate> trials = candidates_.subspan(kPopulation, kPopulation);
  for (size_t i = 0; i < kPopulation; ++i) {
    const auto& own = population[i].place;
    const auto& leader = population[random.below(kPopulation / 6)].place;
    const auto& one = population[random.below(kPopulation)].place;
    const auto& other = population[random.below(kPopulation)].place;
    const double pull = random.uniform();
    const double spread = random.uniform();
    for (size_t d = 0; d < own.size(); ++d) {
      const double place = own[d] + pull * (leader[d] - own[d]) + spread * (one[d] - other[d]);
      const double inside = std::clamp(place, 0.0, d == kChirpMass ? heaviest_place : 1);
      trials[i].place[d] = inside == place ? place : (own[d] + inside) / 2;
    }
  }
  match(trials, executor);
  for (size_t i = 0; i < kPopulation; ++i) {
    population[i] = std::min(population[i], trials[i], is_better);
  }
  std::sort(population.begin(), population.end(), is_better);
}

Span<TemplateSearch::Candidate> TemplateSearch::search_below(double heaviest_place, Random& random,
                                                             Executor& executor) {
  const Range masses = {0, heaviest_place * (ranges_[0].maximum - ranges_[0].minimum)};
  const Span<Candidate> bank = candidates_.first(std::min(candidates_.size(), bank_size(masses)));
  for (size_t i = 0; i < bank.size(); ++i) {
    for (double& place : bank[i].place) place = random.uniform();
    double& mass = bank[i].place[kChirpMass];
    mass = heaviest_place * (static_cast<double>(i) + mass) / static_cast<double>(bank.size());
  }
  match(bank, executor);
  std::sort(bank.begin(), bank.end(), is_better);
  for (int stage = 1; stage <= kMaxStages; ++stage) {
    for (int count = 0; count < kStageGenerations; ++count) {
      evolve(heaviest_place, random, executor);
    }
    const double best = bank[0].match.snr_squared;
    const double gap = best - bank[kPopulation / 2].match.snr_squared;
    if (stage >= kMinStages && gap < kSettledGap + kSettledShare * best) break;
  }
  return bank.first(kPopulation);
}

// A heavy binary with the same ringdown fits a merger nearly as well as the true, more unequal one,
// and its peak is far wider. So the lighter masses get a search of their own.
Span<const TemplateSearch::Candidate> TemplateSearch::run(RandomKey key, Executor& executor) {
  matcher_.initialise();
  Random random(key, Purpose::kTemplateSearch);
  copy(search_below(1, random, executor), best_);
  for (int count = 0; count < kMaxLighterSearches; ++count) {
    const double heaviest_place =
        best_[0].place[kChirpMass] - kLighterBy / (ranges_[0].maximum - ranges_[0].minimum);
    if (!(heaviest_place > 0)) break;
    const Span<const Candidate> lighter = search_below(heaviest_place, random, executor);
    if (!is_better(lighter[0], best_[0])) break;
    copy(lighter, best_);
  }
  return best_;
}

}  // namespace knell::mbhb
