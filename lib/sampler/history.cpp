#include "lib/sampler/history.hpp"

#include <array>
#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"

namespace knell::sampler {

History::History(Arena& arena, size_t particles, size_t dimension)
    : particles_(particles),
      generations_(arena.take<std::uint64_t>(1)),
      temperatures_(arena.take<Temperature>(kWindow)),
      points_(arena.take_rows<double>(kWindow * particles, dimension)),
      log_likelihoods_(arena.take<double>(kWindow * particles)),
      log_mixture_(arena.take<double>(kWindow * particles)),
      weights_(arena.take<double>(kWindow * particles)) {}

void History::add(const Particles& generation, Temperature temperature) {
  const size_t slot = generations_[0]++ % kWindow;
  temperatures_[slot] = temperature;
  copy(generation.points.flat(), points_.slice(slot * particles_, particles_).flat());
  copy(generation.log_likelihoods, log_likelihoods_.subspan(slot * particles_));
}

void History::compute_log_mixture() {
  const Span<const Temperature> temperatures = temperatures_.first(kept());
  const Span<double> sums = log_mixture_.first(size());
  const Span<double> largest = weights_.first(size());
  const auto log_term = [&](const Temperature& temperature, size_t i) {
    return temperature.beta * log_likelihoods_[i] - temperature.log_evidence;
  };
  fill(largest, -math::kInfinity);
  for (const Temperature& temperature : temperatures) {
    for (size_t i = 0; i < size(); ++i) largest[i] = std::max(largest[i], log_term(temperature, i));
  }
  fill(sums, 0.0);
  std::array<double, 256> buffer{};
  for (size_t first = 0; first < size(); first += buffer.size()) {
    const Span<double> terms(buffer.data(), std::min(buffer.size(), size() - first));
    for (const Temperature& temperature : temperatures) {
      for (size_t i = 0; i < terms.size(); ++i) {
        terms[i] = log_term(temperature, first + i) - largest[first + i];
      }
      math::exp(terms, terms);
      for (size_t i = 0; i < terms.size(); ++i) sums[first + i] += terms[i];
    }
  }
  math::log(sums, sums);
  const double log_count = math::log(static_cast<double>(kept()));
  for (size_t i = 0; i < size(); ++i) sums[i] += largest[i] - log_count;
}

double History::weigh(double beta) {
  for (size_t i = 0; i < size(); ++i) weights_[i] = beta * log_likelihoods_[i] - log_mixture_[i];
  return math::normalise_log_weights(weights_.first(size())) -
         math::log(static_cast<double>(size()));
}

Temperature History::reweight(double effective_size) {
  compute_log_mixture();
  const auto keeps_size = [&](double beta) {
    weigh(beta);
    return math::effective_sample_size(weights()) >= effective_size;
  };
  // The step can be of any order of magnitude, so bisect its logarithm.
  const double beta = temperatures_[(generations() - 1) % kWindow].beta;
  double short_step = std::max(1e-300, 1e-3 * beta);
  double long_step = 1 - beta;
  if (short_step >= long_step || keeps_size(1)) return {1, weigh(1)};
  while (long_step > 1.02 * short_step) {
    const double step = std::sqrt(short_step) * std::sqrt(long_step);
    (keeps_size(beta + step) ? short_step : long_step) = step;
  }
  return {beta + short_step, weigh(beta + short_step)};
}

void History::visit_state(StateVisitor visit) {
  visit("history.generations", bytes_of(generations_));
  visit("history.temperatures", bytes_of(temperatures_));
  visit("history.points", bytes_of(points_.flat()));
  visit("history.log_likelihoods", bytes_of(log_likelihoods_));
}

}  // namespace knell::sampler
