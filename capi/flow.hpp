#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/flow/matching_model.hpp"
#include "lib/mbhb/flow_proposal.hpp"

namespace knell::capi {

/// A FlowScope that owns its noise.
struct OwnedScope {
  [[nodiscard]] mbhb::FlowScope view() const {
    mbhb::FlowScope whole = scope;
    const size_t node_count = scope.node_count();
    whole.psd_per_hz = {psd_per_hz.data(), psd_per_hz.size() / node_count, node_count};
    return whole;
  }

  std::string mission;
  mbhb::FlowScope scope;
  std::vector<double> psd_per_hz;
};

/// A trained network. It never changes.
struct Flow {
  [[nodiscard]] flow::MatchingModel model() const { return {shape, centres, spreads, weights}; }

  flow::MatchingShape shape;
  std::vector<double> centres, spreads;
  std::vector<float> weights;
  std::string training;                   ///< How it was made, for people to read.
  std::optional<OwnedScope> black_holes;  ///< If that is what it was trained on.
  std::uint64_t file_hash = 0;
};

}  // namespace knell::capi

struct knell_flow {
  std::shared_ptr<const knell::capi::Flow> flow;
  std::string name = "(unnamed)";
};
