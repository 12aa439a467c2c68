#pragma once

#include "capi/flow.hpp"
#include "capi/include/knell.h"

namespace knell::capi {

/// A black-hole flow for a fit: `stated`, or for null the built-in one. Refuses priors, a detector,
/// a segment or noise that it was not trained for.
class FlowForFit {
 public:
  FlowForFit(const knell_flow* stated, const mbhb::Likelihood& likelihood,
             const knell_mbhb_info& info, Span<const Prior> priors);

  [[nodiscard]] const mbhb::TrainedFlow& view() const { return view_; }
  /// Of the network's numbers.
  [[nodiscard]] std::uint64_t hash(std::uint64_t seed) const;

 private:
  std::shared_ptr<const Flow> flow_;
  mbhb::TrainedFlow view_;
};

}  // namespace knell::capi
