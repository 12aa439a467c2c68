#include "lib/flow/adam.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "lib/flow/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/flow/adam.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

/// Sums in kWidthMultiple logical lanes, whatever the real width.
float euclidean_norm(Span<const float> values) {
  std::array<float, flow::kWidthMultiple> sums{};
  for (size_t lane = 0; lane < sums.size(); lane += kFloatLanes) {
    Floats sum = splat(0.0F);
    for (size_t i = lane; i < values.size(); i += sums.size()) {
      sum = hn::MulAdd(load(&values[i]), load(&values[i]), sum);
    }
    store(sum, &sums[lane]);
  }
  return std::sqrt(std::accumulate(sums.begin(), sums.end(), 0.0F));
}

void adam_update(const flow::Adam::Settings& settings, float clip, float step_length,
                 Span<const float> gradient, Span<float> mean, Span<float> square,
                 Span<float> parameters) {
  const Floats mean_rate = splat(1 - settings.mean_memory);
  const Floats square_rate = splat(1 - settings.square_memory);
  const Floats decay = splat(1 - settings.learning_rate * settings.weight_decay);
  for (size_t i = 0; i < parameters.size(); i += kFloatLanes) {
    const Floats g = splat(clip) * load(&gradient[i]);
    const Floats m = hn::MulAdd(mean_rate, g - load(&mean[i]), load(&mean[i]));
    const Floats v = hn::MulAdd(square_rate, g * g - load(&square[i]), load(&square[i]));
    const Floats direction = m / (hn::Sqrt(v) + splat(1e-8F));
    store(m, &mean[i]);
    store(v, &square[i]);
    store(hn::NegMulAdd(splat(step_length), direction, decay * load(&parameters[i])),
          &parameters[i]);
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(euclidean_norm);
HWY_EXPORT(adam_update);

namespace flow {

Adam::Adam(Arena& arena, size_t max_parameter_count)
    : mean_(arena.take<float>(max_parameter_count)),
      square_(arena.take<float>(max_parameter_count)) {}

void Adam::reset() {
  fill(mean_, 0.0F);
  fill(square_, 0.0F);
  mean_filled_ = 0;
  square_filled_ = 0;
}

void Adam::step(const Settings& settings, Span<const float> gradient, Span<float> parameters) {
  const float norm = HWY_DYNAMIC_DISPATCH(euclidean_norm)(gradient);
  if (!std::isfinite(norm)) return;
  const float clip = norm > settings.max_gradient_norm ? settings.max_gradient_norm / norm : 1;
  mean_filled_ += (1 - settings.mean_memory) * (1 - mean_filled_);
  square_filled_ += (1 - settings.square_memory) * (1 - square_filled_);
  const float step_length = settings.learning_rate * std::sqrt(square_filled_) / mean_filled_;
  const auto update = HWY_DYNAMIC_DISPATCH(adam_update);
  update(settings, clip, step_length, gradient, mean_, square_, parameters);
}

void Adam::visit_state(StateVisitor visit) {
  visit("adam.mean", bytes_of(mean_));
  visit("adam.square", bytes_of(square_));
  visit("adam.mean_filled", bytes_of(Span<float>(&mean_filled_, 1)));
  visit("adam.square_filled", bytes_of(Span<float>(&square_filled_, 1)));
}

}  // namespace flow
}  // namespace knell
#endif
