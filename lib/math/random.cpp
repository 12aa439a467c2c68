#include "lib/math/random.hpp"

// Philox needs neither Random123's SSE types nor its checked indexing, which throw.
#define R123_USE_SSE 0
#define R123_THROW(exception) __builtin_trap()
#include <Random123/philox.h>

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell {

void Random::refill() {
  const philox4x64_ctr_t counter = {{counter_[0], counter_[1], counter_[2], counter_[3]}};
  const philox4x64_key_t key = {{key_[0], key_[1]}};
  copy(philox4x64(counter, key), block_);
  unused_ = block_.size();
  ++counter_[0];
}

double Random::normal() {
  double value = 0;
  fill_normal({&value, 1});
  return value;
}

// Box and Muller's method, on a batch of pairs at a time.
void Random::fill_normal(Span<double> values) {
  constexpr size_t kMaxPairs = 32;
  std::array<double, kMaxPairs> log_uniform, cosine, sine;
  for (size_t first = 0; first < values.size(); first += 2 * kMaxPairs) {
    const Span<double> batch = values.subspan(first, 2 * kMaxPairs);
    const size_t pairs = divide_rounding_up(batch.size(), 2);
    for (size_t i = 0; i < pairs; ++i) {
      log_uniform[i] = uniform();
      cosine[i] = uniform();
    }
    math::log({log_uniform.data(), pairs}, absl::MakeSpan(log_uniform));
    math::phasor({cosine.data(), pairs}, absl::MakeSpan(cosine), absl::MakeSpan(sine));
    for (size_t i = 0; i < pairs; ++i) {
      const double radius = std::sqrt(-2 * log_uniform[i]);
      batch[2 * i] = radius * cosine[i];
      if (2 * i + 1 < batch.size()) batch[2 * i + 1] = radius * sine[i];
    }
  }
}

// Marsaglia and Tsang (2000).
double Random::gamma(double shape) {
  if (shape < 1) {
    const double boosted = gamma(shape + 1);
    return boosted * math::pow(uniform(), 1 / shape);
  }
  const double d = shape - 1.0 / 3;
  while (true) {
    const double x = normal();
    const double root = 1 + x / std::sqrt(9 * d);
    if (root <= 0) continue;
    const double v = root * root * root;
    if (math::log(uniform()) < x * x / 2 + d * (1 - v + math::log(v))) return d * v;
  }
}

}  // namespace knell
