#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/state.hpp"

namespace knell::flow {

/// Adam (Kingma and Ba 2015) with decoupled weight decay (Loshchilov and Hutter 2019). Arrays are
/// a multiple of kWidthMultiple long.
class Adam {
 public:
  struct Settings {
    float learning_rate = 1e-3F;
    float weight_decay = 0;
    /// A longer gradient is scaled down to this.
    float max_gradient_norm = 1;
    float mean_memory = 0.9F;     ///< beta_1.
    float square_memory = 0.99F;  ///< beta_2.
  };

  Adam(Arena& arena, size_t max_parameter_count);

  /// Forgets all gradients.
  void reset();

  /// One step down the gradient. One that is not finite is ignored.
  void step(const Settings& settings, Span<const float> gradient, Span<float> parameters);

  void visit_state(StateVisitor visit);

 private:
  Span<float> mean_;
  Span<float> square_;
  /// How much of each running mean is made of gradients rather than of its initial zero.
  float mean_filled_ = 0;
  float square_filled_ = 0;
};

}  // namespace knell::flow
