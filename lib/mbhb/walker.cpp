#include "lib/mbhb/walker.hpp"

#include <cmath>

#include "lib/mbhb/amplitude_conditional.hpp"

namespace knell::mbhb {
namespace {

/// Each parameter's prior, or its stand-in.
std::array<Prior, kParameterCount> priors_of(const CollapsedModel& model) {
  std::array<Prior, kParameterCount> priors;
  for (size_t d = 0; d < kParameterCount; ++d)
    priors[d] = model.amplitude_prior.prior(static_cast<Parameter>(d));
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
  evaluate(current_, false);
}

void Walker::evaluate(State& state, bool draws_amplitudes) {
  // The kernel takes a whole vector anyway, and a point outside the prior does it no harm.
  std::array<Overlaps, kBundleSize> overlaps;
  integrate(model_.view, model_.nodes, points(state), absl::MakeSpan(overlaps));
  const AmplitudePrior& prior = model_.amplitude_prior;
  for (size_t i = 0; i < count(); ++i) {
    const Span<double> point = points(state)[i];
    double& log_target = state.log_target[i];
    log_target = model_.chart.log_prior(coordinates(state)[i], point);
    if (log_target == -math::kInfinity) continue;

    const AmplitudeConditional conditional(overlaps[i],
                                           prior.scales(coordinates(state)[i].subspan(kShapeCount)),
                                           inverse_temperature_);
    Amplitudes z;
    if (draws_amplitudes) {
      std::array<double, 4> noise{};
      streams_[i].fill_normal(absl::MakeSpan(noise));
      z = conditional.draw({Complex(noise[0], noise[1]), Complex(noise[2], noise[3])});
      prior.write_parameters(z, streams_[i].uniform(), point);
    } else {
      z = amplitudes_of(point);
    }
    state.log_likelihood[i] = overlaps[i].log_likelihood(prior.true_amplitudes(z, point));
    const double stand_ins_error = state.log_likelihood[i] - overlaps[i].log_likelihood(z);
    log_target += conditional.log_marginal() + prior.log_factor(point) +
                  inverse_temperature_ * stand_ins_error;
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
  evaluate(proposed_, true);
  for (size_t i = 0; i < count(); ++i) {
    const bool is_better = !moved_[i] || proposed_.log_target[i] > current_.log_target[i];
    if (std::isfinite(proposed_.log_target[i]) && is_better) adopt(i);
  }
}

void Walker::update(const sampler::GaussianMixture& mixture, sampler::Reach reach) {
  proposed_.coordinates = current_.coordinates;
  step_.propose(mixture, reach, coordinates(proposed_), streams_);
  model_.chart.to_points(coordinates(proposed_), points(proposed_));
  evaluate(proposed_, true);
  const auto accepted = step_.decide(current_.log_target, proposed_.log_target, streams_);
  for (size_t i = 0; i < count(); ++i) {
    if (accepted[i]) adopt(i);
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
      if (model_.chart.is_fixed(k))
        particles.points[i][kShapeParameters[k]] = current_.coordinates[i * kCollapsedCount + k];
    }
  }
}

}  // namespace knell::mbhb
