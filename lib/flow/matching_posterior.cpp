#include "lib/flow/matching_posterior.hpp"

#include "lib/math/elementary.hpp"

namespace knell::flow {

MatchingPosterior::MatchingPosterior(Arena& arena, const MatchingShape& shape)
    : pass_(arena, shape),
      z_(arena.take_rows<float>(shape.parameter_count, kBatch)),
      z_gradient_(arena.take_rows<float>(shape.parameter_count, kBatch)) {}

void MatchingPosterior::condition(const MatchingModel& model, Span<const double> data) {
  model_ = model;
  for (size_t n = 0; n < kBatch; ++n) pass_.set_data(model, n, data);
  pass_.embed(model);
}

Span<const float> MatchingPosterior::velocity_at(double time) {
  std::array<double, kBatch> times;
  times.fill(time);
  pass_.set_times(times);
  pass_.velocity.forward(model_.weights);
  return pass_.velocity.output().flat();
}

// Each pass backwards gives one row of the velocity's Jacobian.
void MatchingPosterior::add_divergence(double factor, Span<double> sums) {
  for (size_t k = 0; k < z_.count(); ++k) {
    fill(pass_.velocity.output_gradient().flat(), 0.0F);
    fill(pass_.velocity.output_gradient()[k], 1.0F);
    pass_.velocity.backward(model_.weights, {});
    pass_.velocity.input_gradient(model_.weights, z_gradient_);
    for (size_t n = 0; n < sums.size(); ++n) sums[n] += factor * z_gradient_[k][n];
  }
}

// The steps shorten towards t = 1, where the flow draws a thin posterior together.
void MatchingPosterior::integrate(Direction direction, size_t steps, Span<double> log_volumes) {
  const auto time_after = [&](size_t count) {
    const size_t to_end = direction == Direction::kFromNoise ? steps - count : count;
    return 1 - math::square(static_cast<double>(to_end) / static_cast<double>(steps));
  };
  const Span<float> z = z_.flat();
  const Span<float> position = pass_.positions().flat();
  const auto advance = [&](double length, Span<const float> velocity, Span<float> result) {
    for (size_t i = 0; i < z.size(); ++i) {
      result[i] = z[i] + static_cast<float>(length) * velocity[i];
    }
  };
  for (size_t i = 0; i < steps; ++i) {
    const double time = time_after(i);
    const double step = time_after(i + 1) - time;
    copy(z, position);
    advance(step / 2, velocity_at(time), position);
    advance(step, velocity_at(time + step / 2), z);
    if (!log_volumes.empty()) add_divergence(step, log_volumes);
  }
}

void MatchingPosterior::draw(Random& random, size_t steps, Rows<double> parameters) {
  random.fill_normal(parameters.flat());
  fill(z_.flat(), 0.0F);
  for (size_t n = 0; n < parameters.count(); ++n) {
    for (size_t k = 0; k < z_.count(); ++k) z_[k][n] = static_cast<float>(parameters[n][k]);
  }
  integrate(Direction::kFromNoise, steps, {});
  const Whitening whitening = pass_.whitening(0);
  for (size_t n = 0; n < parameters.count(); ++n) {
    const Span<double> point = parameters[n];
    for (size_t k = 0; k < point.size(); ++k) point[k] = z_[k][n];
    whitening.colour(point);
    for (size_t k = 0; k < point.size(); ++k) {
      point[k] = model_.centres[k] + model_.spreads[k] * point[k];
    }
  }
}

void MatchingPosterior::log_density(Rows<const double> parameters, size_t steps,
                                    Span<double> result) {
  const Whitening whitening = pass_.whitening(0);
  double log_constant = whitening.log_determinant();
  for (size_t k = 0; k < z_.count(); ++k) {
    log_constant -= math::log(model_.spreads[k]) + math::kLogSqrtTwoPi;
  }
  fill(z_.flat(), 0.0F);
  for (size_t n = 0; n < parameters.count(); ++n) {
    std::array<double, MatchingShape::kMaxParameters> point{};
    for (size_t k = 0; k < z_.count(); ++k) {
      point[k] = (parameters[n][k] - model_.centres[k]) / model_.spreads[k];
    }
    whitening.whiten(absl::MakeSpan(point));
    for (size_t k = 0; k < z_.count(); ++k) z_[k][n] = static_cast<float>(point[k]);
  }
  result = result.first(parameters.count());
  fill(result, log_constant);
  integrate(Direction::kToNoise, steps, result);
  for (size_t n = 0; n < result.size(); ++n) {
    for (size_t k = 0; k < z_.count(); ++k) result[n] -= math::square(z_[k][n]) / 2;
    // Only a point too far out for single precision gives NaN.
    if (std::isnan(result[n])) result[n] = -math::kInfinity;
  }
}

}  // namespace knell::flow
