#pragma once

#include "lib/base/state.hpp"
#include "lib/sampler/gaussian_mixture.hpp"
#include "lib/sampler/training_set.hpp"

namespace knell::sampler {

/// A Gaussian mixture in the role of a Preconditioner. A flow is continuous, so it fits many small
/// modes badly, and those suit a mixture best.
class MixtureProposal {
 public:
  /// Only takes arrays. The dimension is at most GaussianMixture::kMaxDimension.
  MixtureProposal(Arena& arena, size_t dimension, size_t particles, size_t max_training_points);
  void initialise();

  /// Leaves out the groups that the flow holds out, so that the two can be compared on them.
  void fit(const TrainingSet& set, RandomKey key);

  /// ln prior - ln q at each point.
  void evaluate(Rows<const double> points, Span<double> log_ratios) const;

  /// As Preconditioner::propose, with a Crank-Nicolson step inside one component.
  void propose(Rows<const double> current, Span<const double> step_sizes, RandomKey key,
               Rows<double> proposed, Span<double> proposed_log_ratios);

  void visit_state(StateVisitor visit);

 private:
  void add_tails();

  GaussianMixture fitted_;
  GaussianMixture mixture_;  ///< Each fitted component, and a wider copy of it.
  Span<double> weights_;
  Span<double> log_densities_;
  Span<double> best_parameters_;
  Span<double> uniforms_;
  Span<std::uint32_t> components_;
};

}  // namespace knell::sampler
