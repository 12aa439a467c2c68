#pragma once

#include "lib/mbhb/flow_scope.hpp"
#include "lib/mbhb/summarise.hpp"

namespace knell::mbhb {

/// Simulates the flow's examples: a source from the prior on the reference day, in noise, reduced
/// to its targets and features. Each thread needs its own.
class ExampleSimulator {
 public:
  static constexpr size_t kExampleSize = Summary::kTargetCount + Summary::kFeatureCount;
  /// The paper's. The frames and the Fold carry what is learnt on it to any other day.
  static constexpr double kReferenceTimeS = data::kDayS;

  ExampleSimulator(Arena& arena, const FlowScope& scope);

  /// The scope's noise must outlive this.
  void initialise();

  /// An example depends on the key and its index alone. Sources too faint to find are passed over,
  /// and it is an error if hardly any is not.
  Status simulate(RandomKey key, size_t index, Span<double> example);

 private:
  Status try_source(Random& random, Span<double> example);

  FlowScope scope_;
  Observatory observatory_;
  Span<Bin> nodes_;
  Span<Michelson> signal_;
  Rows<double> noise_;
  ChirpFit fit_;
};

/// A fainter fit may have found noise, and the network is neither trained nor used on it.
inline constexpr double kLeastFlowSnr = 12;

}  // namespace knell::mbhb
