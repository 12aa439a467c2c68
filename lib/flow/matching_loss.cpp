#include "lib/flow/matching_loss.hpp"

#include "lib/math/elementary.hpp"

namespace knell::flow {
namespace {

/// z(t) = example z1 + noise z0, and the rates at which those two shares change.
struct Shares {
  double example, noise, example_rate, noise_rate;
};

Shares shares_at(Path path, double time) {
  if (path == Path::kLinear) return {time, 1 - time, 1, -1};
  const Complex turn = math::phasor(time / 4);
  return {turn.imag(), turn.real(), math::kPi / 2 * turn.real(), -math::kPi / 2 * turn.imag()};
}

}  // namespace

double LossSums::entropy(const MatchingModel& model) const {
  const auto dimension = static_cast<double>(model.shape.parameter_count);
  const double unit_error =
      model.shape.path == Path::kTrig ? math::square(math::kPi / 2) : math::kPi / 2;
  const double width = squared_error / (count * dimension * unit_error);
  double total =
      dimension * (math::log(width) + math::kLogSqrtTwoPi + 0.5) - log_determinant / count;
  for (size_t k = 0; k < model.shape.parameter_count; ++k) total += math::log(model.spreads[k]);
  return total;
}

MatchingLoss::MatchingLoss(Arena& arena, const MatchingShape& shape)
    : pass_(arena, shape),
      parameters_(arena.take_rows<double>(kBatch, shape.parameter_count)),
      residuals_(arena.take_rows<double>(kBatch, shape.parameter_count)),
      target_velocities_(arena.take_rows<double>(kBatch, shape.parameter_count)),
      input_gradient_(
          arena.take_rows<float>(shape.parameter_count + MatchingShape::kContextSize, kBatch)) {}

void MatchingLoss::set_example(const MatchingModel& model, size_t sample,
                               Span<const double> example) {
  for (size_t k = 0; k < parameters_.width(); ++k) {
    parameters_[sample][k] = (example[k] - model.centres[k]) / model.spreads[k];
  }
  pass_.set_data(model, sample, example.subspan(parameters_.width()));
}

double MatchingLoss::gaussian_loss(const MatchingModel& model) {
  pass_.embed(model);
  copy(parameters_.flat(), residuals_.flat());
  double loss = 0;
  log_determinant_ = 0;
  for (size_t n = 0; n < kBatch; ++n) {
    const Whitening whitening = pass_.whitening(n);
    whitening.whiten(residuals_[n]);
    for (const double z : residuals_[n]) loss += z * z / 2;
    log_determinant_ += whitening.log_determinant();
  }
  return loss - log_determinant_;
}

void MatchingLoss::draw_paths(Path path, Random& random) {
  const Rows<double> noise = target_velocities_;
  random.fill_normal(noise.flat());
  std::array<double, kBatch> times{};
  for (size_t n = 0; n < kBatch; ++n) {
    times[n] = random.uniform();
    const Shares shares = shares_at(path, times[n]);
    for (size_t k = 0; k < residuals_.width(); ++k) {
      const double z1 = residuals_[n][k];
      const double z0 = noise[n][k];
      pass_.positions()[k][n] = static_cast<float>(shares.example * z1 + shares.noise * z0);
      target_velocities_[n][k] = shares.example_rate * z1 + shares.noise_rate * z0;
    }
  }
  pass_.set_times(times);
}

double MatchingLoss::velocity_loss(const MatchingModel& model) {
  pass_.velocity.forward(model.weights);
  double loss = 0;
  for (size_t n = 0; n < kBatch; ++n) {
    for (size_t k = 0; k < residuals_.width(); ++k) {
      loss += math::square(pass_.velocity.output()[k][n] - target_velocities_[n][k]);
    }
  }
  return loss;
}

LossSums MatchingLoss::measure(const MatchingModel& model, Random& random) {
  gaussian_loss(model);
  draw_paths(model.shape.path, random);
  return {kBatch, log_determinant_, velocity_loss(model)};
}

void MatchingLoss::add_gradient(const MatchingModel& model, double factor, Span<float> gradient) {
  const size_t count = residuals_.width();
  for (size_t n = 0; n < kBatch; ++n) {
    for (size_t k = 0; k < count; ++k) {
      const double error = pass_.velocity.output()[k][n] - target_velocities_[n][k];
      pass_.velocity.output_gradient()[k][n] = static_cast<float>(2 * factor * error);
    }
  }
  pass_.velocity.backward(model.weights, gradient);
  pass_.velocity.input_gradient(model.weights, input_gradient_);

  const Rows<float> embedded_gradient = pass_.embedding.output_gradient();
  copy(input_gradient_.slice(count, MatchingShape::kContextSize).flat(), embedded_gradient.flat());
  for (size_t n = 0; n < kBatch; ++n) {
    pass_.whitening(n).write_gradient(parameters_[n], residuals_[n], factor, embedded_gradient);
  }
  pass_.embedding.backward(model.weights, gradient);
}

}  // namespace knell::flow
