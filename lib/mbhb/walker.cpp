#include "lib/mbhb/walker.hpp"

#include <cmath>

#include "lib/math/statistics.hpp"
#include "lib/mbhb/amplitude_conditional.hpp"
#include "lib/mbhb/frames.hpp"
#include "lib/mbhb/isotropic_factor.hpp"
#include "lib/sampler/resampling.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kMaxTries = 6;
constexpr int kMaxJumpDraws = 8;
constexpr double kZoomShare = 0.7;

/// The linear parameters that an update has chosen, which it writes to its point.
struct Choice {
  double log_likelihood;
  double log_factor_sum;  ///< Over all its tries.
};

/// What the tries of one particle are drawn from and weighed by.
struct Tries {
  const AmplitudePrior& prior;
  const Overlaps& overlaps;
  const AmplitudeConditional& conditional;
  double inverse_temperature;
  size_t count;
  bool keeps_first;  ///< The first is the point's own amplitudes, and is the one chosen.

  [[nodiscard]] Amplitudes draw(Random& random) const {
    std::array<double, 4> noise{};
    random.fill_normal(absl::MakeSpan(noise));
    return conditional.draw({Complex(noise[0], noise[1]), Complex(noise[2], noise[3])});
  }

  [[nodiscard]] size_t pick(Span<const double> shares, Random& random) const {
    std::uint32_t chosen = 0;
    if (!keeps_first) sampler::resample(shares, random.uniform(), {&chosen, 1});
    return chosen;
  }
};

Choice choose_for_any_prior(const Tries& tries, Random& random, Span<double> point) {
  const AmplitudePrior& prior = tries.prior;
  std::array<Point, kMaxTries> points;
  std::array<double, kMaxTries> log_likelihoods{};
  std::array<double, kMaxTries> weights{};
  for (size_t k = 0; k < tries.count; ++k) {
    const Span<double> tried = absl::MakeSpan(points[k]);
    copy(point, tried);
    const bool is_kept = k == 0 && tries.keeps_first;
    const Amplitudes z = is_kept ? amplitudes_of(tried) : tries.draw(random);
    if (!is_kept) prior.write_parameters(z, random.uniform(), tried);
    log_likelihoods[k] = tries.overlaps.log_likelihood(prior.true_amplitudes(z, tried));
    const double stand_ins_error = log_likelihoods[k] - tries.overlaps.log_likelihood(z);
    weights[k] = prior.log_factor(tried) + tries.inverse_temperature * stand_ins_error;
  }
  const double log_sum = math::normalise_log_weights({weights.data(), tries.count});
  const size_t chosen = tries.pick({weights.data(), tries.count}, random);
  copy(points[chosen], point);
  return {log_likelihoods[chosen], log_sum};
}

/// The same choice from the same random numbers, but only the chosen try needs its angles.
Choice choose_for_isotropic_prior(const Tries& tries, Random& random, Span<double> point) {
  std::array<Amplitudes, kMaxTries> amplitudes;
  std::array<double, kMaxTries> uniforms{};
  std::array<double, kMaxTries> weights{};
  for (size_t k = 0; k < tries.count; ++k) {
    const bool is_kept = k == 0 && tries.keeps_first;
    amplitudes[k] = is_kept ? amplitudes_of(point) : tries.draw(random);
    if (!is_kept) uniforms[k] = random.uniform();
    weights[k] = isotropic_factor(amplitudes[k], tries.prior.prior(kDistance));
  }
  const double sum = math::sum(weights);
  for (double& weight : weights) weight = sum > 0 ? weight / sum : 0;
  const size_t chosen = tries.pick({weights.data(), tries.count}, random);
  if (!(sum > 0)) return {0, -math::kInfinity};
  if (!tries.keeps_first) tries.prior.write_parameters(amplitudes[chosen], uniforms[chosen], point);
  return {tries.overlaps.log_likelihood(amplitudes[chosen]), math::log(sum)};
}

/// Each parameter's prior, or its stand-in.
std::array<Prior, kParameterCount> priors_of(const CollapsedModel& model) {
  std::array<Prior, kParameterCount> priors;
  for (size_t d = 0; d < kParameterCount; ++d) {
    priors[d] = model.amplitude_prior.prior(static_cast<Parameter>(d));
  }
  return priors;
}

}  // namespace

void CollapsedModel::collapse(Rows<const double> normal, Span<Random> streams, Rows<double> points,
                              Rows<double> coordinates) const {
  from_normal(priors_of(*this), normal, points);
  for (size_t i = 0; i < normal.count(); ++i) {
    for (size_t k = 0; k < kShapeCount; ++k) {
      if (chart.is_fixed(k)) coordinates[i][k] = normal[i][kShapeParameters[k]];
    }
    amplitude_prior.draw_scale_coordinates(amplitudes_of(points[i]), streams[i],
                                           coordinates[i].subspan(kShapeCount));
  }
  chart.to_coordinates(points, coordinates);
}

void Walker::load(Rows<const double> normal) {
  model_.collapse(normal, streams_, points(current_), coordinates(current_));
  evaluate(current_, true);
}

// With several tries, the target is their mean, and one is chosen by its share of that. A particle
// that keeps its amplitudes counts them as one try (Andrieu, Doucet and Holenstein 2010).
void Walker::evaluate(State& state, bool keeps_amplitudes) {
  // The kernel takes a whole vector anyway, and a point outside the prior does it no harm.
  std::array<Overlaps, kBundleSize> overlaps;
  integrate(model_.view, model_.nodes, points(state), absl::MakeSpan(overlaps));
  const AmplitudePrior& prior = model_.amplitude_prior;
  const double beta = inverse_temperature_;
  const size_t try_count = model_.tries_many_amplitudes ? kMaxTries : 1;
  const double log_tries = math::log(static_cast<double>(try_count));
  const auto choose =
      try_count > 1 && is_isotropic(prior) ? choose_for_isotropic_prior : choose_for_any_prior;
  for (size_t i = 0; i < count(); ++i) {
    const Span<double> point = points(state)[i];
    state.log_target[i] = model_.chart.log_prior(coordinates(state)[i], point);
    if (state.log_target[i] == -math::kInfinity) continue;

    const AmplitudeConditional conditional(
        overlaps[i], prior.scales(coordinates(state)[i].subspan(kShapeCount)), beta);
    const Choice choice = choose(
        {prior, overlaps[i], conditional, beta, try_count, keeps_amplitudes}, streams_[i], point);
    state.log_target[i] += conditional.log_marginal() + choice.log_factor_sum - log_tries;
    state.log_likelihood[i] = choice.log_likelihood;
  }
}

void Walker::adopt(size_t i) {
  moved_[i] = true;
  copy(coordinates(proposed_)[i], coordinates(current_)[i]);
  copy(points(proposed_)[i], points(current_)[i]);
  current_.log_likelihood[i] = proposed_.log_likelihood[i];
  current_.log_target[i] = proposed_.log_target[i];
}

void Walker::offer(Rows<const double> offered) {
  copy(offered.flat(), proposed_.coordinates);
  model_.chart.to_points(offered, points(proposed_));
  evaluate(proposed_, false);
  for (size_t i = 0; i < count(); ++i) {
    const bool is_better = !moved_[i] || proposed_.log_target[i] > current_.log_target[i];
    if (std::isfinite(proposed_.log_target[i]) && is_better) adopt(i);
  }
}

void Walker::update(const sampler::GaussianMixture& mixture, sampler::Reach reach) {
  proposed_.coordinates = current_.coordinates;
  step_.propose(mixture, reach, coordinates(proposed_), streams_);
  model_.chart.to_points(coordinates(proposed_), points(proposed_));
  evaluate(proposed_, false);
  const auto accepted = step_.decide(current_.log_target, proposed_.log_target, streams_);
  for (size_t i = 0; i < count(); ++i) {
    if (accepted[i]) adopt(i);
  }
}

// Drawing again scales the proposal's density by one factor all over the prior, which cancels.
void Walker::jump_inside_prior(const sampler::GaussianMixture& mixture) {
  const Rows<double> proposals = coordinates(proposed_);
  std::array<bool, kBundleSize> is_inside{};
  for (size_t i = 0; i < count(); ++i) {
    for (int draw = 0; draw < kMaxJumpDraws && !is_inside[i]; ++draw) {
      std::array<double, kCollapsedCount> noise{};
      streams_[i].fill_normal(absl::MakeSpan(noise));
      mixture.step(mixture.pick(streams_[i].uniform()), 1, absl::MakeSpan(noise), proposals[i]);
      model_.chart.to_points(proposals.slice(i, 1), points(proposed_).slice(i, 1));
      is_inside[i] = model_.chart.log_prior(proposals[i], points(proposed_)[i]) > -math::kInfinity;
    }
  }
  std::array<double, kBundleSize> here{}, there{};
  mixture.evaluate(coordinates(current_), absl::MakeSpan(here));
  mixture.evaluate(proposals, absl::MakeSpan(there));
  evaluate(proposed_, false);
  for (size_t i = 0; i < count(); ++i) {
    const double log_ratio = proposed_.log_target[i] - current_.log_target[i] + here[i] - there[i];
    if (math::log(streams_[i].uniform()) < log_ratio && std::isfinite(log_ratio)) adopt(i);
  }
}

void Walker::explore_sky(const Funnels& funnels) {
  proposed_.coordinates = current_.coordinates;
  std::array<double, kBundleSize> log_jacobians{};
  for (size_t i = 0; i < count(); ++i) {
    Random& random = streams_[i];
    if (!funnels.empty() && random.uniform() < kZoomShare) {
      log_jacobians[i] = funnels.zoom(random, coordinates(proposed_)[i]);
    } else {
      model_.chart.take_sky_image(1 + random.below(kSkyModeCount - 1), coordinates(proposed_)[i]);
    }
  }
  model_.chart.to_points(coordinates(proposed_), points(proposed_));
  evaluate(proposed_, false);
  for (size_t i = 0; i < count(); ++i) {
    const double log_ratio = proposed_.log_target[i] - current_.log_target[i] + log_jacobians[i];
    if (math::log(streams_[i].uniform()) < log_ratio && std::isfinite(log_ratio)) adopt(i);
  }
}

void Walker::store(sampler::Particles particles) const {
  const std::array<Prior, kParameterCount> priors = priors_of(model_);
  for (size_t d = 0; d < kParameterCount; ++d) {
    std::array<double, kBundleSize> column{};
    for (size_t i = 0; i < count(); ++i) column[i] = current_.points[i * kParameterCount + d];
    priors[d].to_normal({column.data(), count()});
    for (size_t i = 0; i < count(); ++i) {
      if (moved_[i]) particles.points[i][d] = column[i];
    }
  }
  for (size_t i = 0; i < count(); ++i) {
    if (!moved_[i]) continue;
    particles.log_likelihoods[i] = current_.log_likelihood[i];
    for (size_t k = 0; k < kShapeCount; ++k) {
      if (model_.chart.is_fixed(k)) {
        particles.points[i][kShapeParameters[k]] = current_.coordinates[i * kCollapsedCount + k];
      }
    }
  }
}

}  // namespace knell::mbhb
