#include "lib/sampler/student_t.hpp"

#include <array>
#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/sampler/normal.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::sampler {
namespace {

constexpr double kMinScale = 1e-3;

/// Iterates to the best scale for the present degrees of freedom. Dividing by the sum of the
/// robust weights (Kent, Tyler and Vardi 1994) converges much faster than plain EM.
void fit_scale(StudentT& t, Span<const double> squared_radii, Span<const double> weights) {
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double core = t.degrees_of_freedom * math::square(t.scale);
    double total = 0;
    double moment = 0;
    for (size_t n = 0; n < weights.size(); ++n) {
      const double robust_weight = weights[n] / (core + squared_radii[n]);
      total += robust_weight;
      moment += robust_weight * squared_radii[n];
    }
    const double previous = t.scale;
    t.scale = std::max(kMinScale, std::sqrt(moment / (total * t.dimension)));
    if (std::abs(t.scale / previous - 1) < 2e-3) return;
  }
}

double log_likelihood(const StudentT& t, Span<const double> squared_radii,
                      Span<const double> weights) {
  std::array<double, 256> buffer{};
  double total = 0;
  for (size_t first = 0; first < weights.size(); first += buffer.size()) {
    const Span<const double> batch = squared_radii.subspan(first, buffer.size());
    copy(batch, buffer);
    t.log_density({buffer.data(), batch.size()});
    for (size_t i = 0; i < batch.size(); ++i) total += weights[first + i] * buffer[i];
  }
  return total;
}

}  // namespace

// Walks down a geometric ladder of degrees of freedom for as long as the likelihood rises.
StudentT StudentT::fit(size_t dimension, Span<const double> squared_radii,
                       Span<const double> weights, double max_degrees_of_freedom) {
  constexpr double kRung = 0.85;
  StudentT trial{static_cast<double>(dimension), max_degrees_of_freedom, 1};
  StudentT best = trial;
  double best_log_likelihood = -math::kInfinity;
  while (trial.degrees_of_freedom >= kMinDegreesOfFreedom) {
    fit_scale(trial, squared_radii, weights);
    const double value = log_likelihood(trial, squared_radii, weights);
    if (!(value > best_log_likelihood)) break;
    best = trial;
    best_log_likelihood = value;
    trial.degrees_of_freedom *= kRung;
  }
  return best;
}

void StudentT::log_density(Span<double> squared_radii) const {
  const double power = (degrees_of_freedom + dimension) / 2;
  const double core = degrees_of_freedom * math::square(scale);
  const double log_peak = math::log_gamma(power) - math::log_gamma(degrees_of_freedom / 2) -
                          dimension / 2 * math::log(math::kPi * core);
  for (double& value : squared_radii) value = 1 + value / core;
  math::log(squared_radii, squared_radii);
  for (double& value : squared_radii) value = log_peak - power * value;
}

// A t is a normal of inverse-gamma variance. The step draws that variance given the point, and
// makes a Crank-Nicolson move in that normal. An independent draw must forget the point first.
void StudentT::step(Span<double> point, double step_size, Random& random) const {
  double shape = degrees_of_freedom / 2;
  double rate = degrees_of_freedom * math::square(scale) / 2;
  if (step_size < 1) {
    shape += dimension / 2;
    rate += squared_norm(point) / 2;
  } else {
    fill(point, 0.0);
  }
  const double spread = step_size * std::sqrt(rate / random.gamma(shape));
  const double memory = std::sqrt(1 - math::square(step_size));
  std::array<double, kMaxDimension> noise;
  random.fill_normal({noise.data(), point.size()});
  for (size_t d = 0; d < point.size(); ++d) point[d] = memory * point[d] + spread * noise[d];
}

}  // namespace knell::sampler
