#pragma once

#include "capi/api/model.hpp"
#include "capi/api/tdi_data.hpp"
#include "lib/mbhb/fast_likelihood.hpp"

namespace knell::capi {

/// Shared between the handles and the fits that are made from it.
struct MbhbModel {
  explicit MbhbModel(const TdiData& data);

  void evaluate(Rows<const double> points, Span<double> values, const knell_pool* pool) const;

  Digest digest;
  Block block;
  mbhb::Likelihood likelihood;
  knell_mbhb_info info;
  mutable ScratchStore scratch;
};

/// The priors as a fit uses them. Refuses any that leaves its parameter's range.
Vector<Prior> admitted_priors(const knell_prior* stated, int64_t dimension);

}  // namespace knell::capi

struct knell_mbhb : knell::capi::Allocated {
  std::shared_ptr<const knell::capi::MbhbModel> model;
  knell::capi::Block fast_block;
  std::optional<knell::mbhb::FastLikelihood> fast;
};
