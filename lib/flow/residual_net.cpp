#include "lib/flow/residual_net.hpp"

#include <cmath>

namespace knell::flow {
namespace {

/// Of a block's outer layer at the start, against a layer that would keep the variance.
constexpr double kOuterGain = 0.1;

}  // namespace

Dense ResidualNet::layer(size_t index) const {
  const Dense first = {inputs, width, offset};
  if (index == 0) return first;
  const size_t hidden_size = Dense{width, width, 0}.end();
  const bool is_last = index + 1 == layer_count();
  return {width, is_last ? outputs : width, first.end() + (index - 1) * hidden_size};
}

void ResidualNet::initialise(Random& random, Span<float> weights) const {
  fill(weights.subspan(offset, end() - offset), 0.0F);
  for (size_t index = 0; index + 1 < layer_count(); ++index) {
    const Dense dense = layer(index);
    const bool is_outer = index > 0 && index % 2 == 0;
    const double sigma =
        (is_outer ? kOuterGain : 1) * std::sqrt(2 / static_cast<double>(dense.inputs));
    for (size_t row = 0; row < dense.outputs; ++row) {
      for (float& weight : dense.rows(weights)[row].first(dense.inputs)) {
        weight = static_cast<float>(sigma * random.normal());
      }
    }
  }
}

ResidualPass::ResidualPass(Arena& arena, const ResidualNet& net)
    : net_(net),
      input_(arena.take_rows<float>(net.inputs, kBatch)),
      activations_(arena.take_rows<float>((net.layer_count() - 1) * net.width, kBatch)),
      output_(arena.take_rows<float>(net.outputs, kBatch)),
      output_gradient_(arena.take_rows<float>(net.outputs, kBatch)),
      stream_(arena.take_rows<float>(net.width, kBatch)),
      inner_gradient_(arena.take_rows<float>(net.width, kBatch)),
      branch_gradient_(arena.take_rows<float>(net.width, kBatch)),
      scratch_(arena.take<float>(kBatch *
                                 std::max(net.layer(0).row_length(), net.layer(1).row_length()))) {}

Rows<float> ResidualPass::layer_input(size_t index) const {
  return index == 0 ? input_ : activations_.slice((index - 1) * net_.width, net_.width);
}

void ResidualPass::forward(Span<const float> weights) {
  const size_t last = net_.layer_count() - 1;
  net_.layer(0).forward(weights, input_, stream_);
  for (size_t inner = 1; inner < last; inner += 2) {
    const size_t outer = inner + 1;
    squareplus(stream_.flat(), layer_input(inner).flat());
    net_.layer(inner).forward(weights, layer_input(inner), layer_input(outer));
    squareplus(layer_input(outer).flat(), layer_input(outer).flat());
    net_.layer(outer).forward(weights, layer_input(outer), stream_, Store::kAdd);
  }
  squareplus(stream_.flat(), layer_input(last).flat());
  net_.layer(last).forward(weights, layer_input(last), output_);
}

void ResidualPass::step_back(size_t index, Span<const float> weights, Rows<const float> y_gradient,
                             Rows<float> x_gradient, Span<float> gradient) {
  const Dense dense = net_.layer(index);
  if (!gradient.empty()) {
    dense.parameter_gradient(layer_input(index), y_gradient, gradient, scratch_, Store::kAdd);
  }
  dense.input_gradient(weights, y_gradient, x_gradient, Store::kAssign);
  squareplus_backward(layer_input(index).flat(), x_gradient.flat());
}

void ResidualPass::backward(Span<const float> weights, Span<float> gradient) {
  const size_t last = net_.layer_count() - 1;
  step_back(last, weights, output_gradient_, stream_, gradient);
  for (size_t outer = last - 1; outer > 0; outer -= 2) {
    step_back(outer, weights, stream_, inner_gradient_, gradient);
    step_back(outer - 1, weights, inner_gradient_, branch_gradient_, gradient);
    add_to(branch_gradient_.flat(), stream_.flat());
  }
  if (gradient.empty()) return;
  net_.layer(0).parameter_gradient(input_, stream_, gradient, scratch_, Store::kAdd);
}

void ResidualPass::input_gradient(Span<const float> weights, Rows<float> x_gradient) const {
  net_.layer(0).input_gradient(weights, stream_, x_gradient, Store::kAssign);
}

}  // namespace knell::flow
