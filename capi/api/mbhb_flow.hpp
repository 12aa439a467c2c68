#pragma once

#include "capi/digest.hpp"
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
  [[nodiscard]] const char* name() const { return name_ ? name_->c_str() : "(built in)"; }
  [[nodiscard]] std::uint64_t file_hash() const { return flow_->file_hash; }
  /// Adds the network's numbers. A later release may finish a run with its own built-in flow.
  void add_to(Digest& digest) const;

 private:
  std::shared_ptr<const Flow> flow_;
  std::optional<std::string> name_;  ///< Unless it is the built-in one.
  mbhb::TrainedFlow view_;
};

}  // namespace knell::capi
