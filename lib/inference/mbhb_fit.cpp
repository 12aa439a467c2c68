#include "lib/inference/mbhb_fit.hpp"

#include "lib/mbhb/moves.hpp"

namespace knell::inference {
namespace {

using Priors = std::array<Prior, mbhb::kParameterCount>;

/// Users write 3.1416 for pi.
constexpr double kAngleSlack = 1e-4;

Result<Priors> admit_all(Span<const Prior> priors, const sampler::Settings& settings) {
  KNELL_TRY(settings.validate());
  if (priors.size() != mbhb::kParameterCount) return Error::kSizeMismatch;
  Priors admitted;
  for (size_t d = 0; d < admitted.size(); ++d) {
    const Result<Prior> prior = MbhbFit::admit(static_cast<mbhb::Parameter>(d), priors[d]);
    KNELL_TRY(prior);
    admitted[d] = *prior;
  }
  return admitted;
}

}  // namespace

Result<Prior> MbhbFit::admit(mbhb::Parameter parameter, Prior prior) {
  KNELL_TRY(prior.validate());
  Range range = mbhb::kDomain[parameter];
  double slack = kAngleSlack;
  if (parameter == mbhb::kInclination) {
    range = {0, math::kPi};
  } else if (parameter == mbhb::kLatitude) {
    range = {-math::kPi / 2, math::kPi / 2};
  } else if (parameter == mbhb::kPhase || parameter == mbhb::kLongitude ||
             parameter == mbhb::kPolarisation) {
    const double middle = prior.value_at(0);
    const double centre =
        prior.kind == Prior::Kind::kNormal ? middle : (prior.minimum + prior.maximum) / 2;
    range = {std::max(range.minimum, centre - math::kPi),
             std::min(range.maximum, centre + math::kPi)};
  } else {
    slack = 0;
  }
  const bool is_inside =
      prior.minimum >= range.minimum - slack && prior.maximum <= range.maximum + slack;
  if (!is_inside && prior.kind != Prior::Kind::kNormal) return Error::kOutOfRange;
  prior.minimum = std::clamp(prior.minimum, range.minimum, range.maximum);
  prior.maximum = std::clamp(prior.maximum, range.minimum, range.maximum);
  if (!prior.validate().ok()) return Error::kOutOfRange;
  return prior;
}

/// All that a fit takes from its arena, but for the sampler.
struct MbhbFit::Parts {
  Parts(Arena& arena, const mbhb::Likelihood& likelihood, const Priors& admitted,
        const sampler::Settings& settings, size_t worker_count, const mbhb::TrainedFlow* flow)
      : priors(arena.take<Prior>(admitted.size())),
        log_likelihoods(arena.take<double>(settings.particles)),
        moves(arena.take_each(1, [&] {
          return mbhb::Moves(arena, likelihood, admitted, settings, worker_count, flow);
        })) {}

  Span<Prior> priors;
  Span<double> log_likelihoods;
  Span<mbhb::Moves> moves;
};

MbhbFit::MbhbFit(const sampler::Sampler& sampler, const Parts& parts)
    : sampler_(sampler),
      priors_(parts.priors),
      log_likelihoods_(parts.log_likelihoods),
      moves_(parts.moves.data()) {}

sampler::Settings MbhbFit::default_settings() {
  return {.particles = 1024,
          .effective_draws = 4096,
          .max_likelihood_calls = 10'000'000,
          .use_flow = false};
}

size_t MbhbFit::workspace_size(const mbhb::Likelihood& likelihood, Span<const Prior> priors,
                               const sampler::Settings& settings, size_t worker_count,
                               const mbhb::TrainedFlow* flow) {
  const Result<Priors> admitted = admit_all(priors, settings);
  if (!admitted.ok()) return 0;
  return Arena::measure([&](Arena& arena) {
           return Parts(arena, likelihood, *admitted, settings, worker_count, flow);
         }) +
         sampler::Sampler::workspace_size(*admitted, settings, worker_count);
}

Result<MbhbFit> MbhbFit::create(const mbhb::Likelihood& likelihood, Span<const Prior> priors,
                                const sampler::Settings& settings, size_t worker_count,
                                Arena& arena, const mbhb::TrainedFlow* flow) {
  const Result<Priors> admitted = admit_all(priors, settings);
  KNELL_TRY(admitted);
  const Parts parts(arena, likelihood, *admitted, settings, worker_count, flow);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  copy(*admitted, parts.priors);
  parts.moves[0].initialise(parts.priors);
  const auto sampler =
      sampler::Sampler::create(parts.priors, settings, worker_count, arena, parts.moves.data());
  KNELL_TRY(sampler);
  return MbhbFit(*sampler, parts);
}

Result<sampler::Progress> MbhbFit::step(Executor& executor) {
  const Rows<const double> points = sampler_.ask();
  const Span<double> values = log_likelihoods_.first(points.count());
  KNELL_TRY(moves_->likelihood().evaluate(points, values, executor));
  return sampler_.tell(values, executor);
}

Status MbhbFit::draws(Rows<double> values, Span<double> log_likelihood, Span<double> log_prior,
                      Executor& executor) const {
  KNELL_TRY(sampler_.draws(values, log_likelihood));
  if (log_prior.size() != values.count()) return Error::kSizeMismatch;
  log_prior_densities(priors_, values, log_prior, executor);
  // The nodes may have been refined since a draw was made.
  return moves_->likelihood().evaluate(values, log_likelihood, executor);
}

MbhbFit::Diagnostics MbhbFit::diagnostics() const {
  const mbhb::FastLikelihood& fast = moves_->likelihood();
  return {moves_->search_snr(), fast.node_count(), fast.error(), moves_->started_from_flow()};
}

}  // namespace knell::inference
