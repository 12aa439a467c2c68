#pragma once

#include "lib/sampler/trace.hpp"

namespace knell::sampler {

/// The columns of a trace of independent proposals (see Jumps). A chain state counts by its share,
/// whose mean over a snapshot is 1, so that chains can be left out.
enum JumpColumn : size_t { kCurrentLogWeight, kProposedLogWeight, kStateShare, kJumpColumnCount };

struct Evidence {
  double log_value = 0;
  double log_error = 0;
  double jump_acceptance = 0;
};

/// The optimal bridge estimate (Meng and Wong 1996) from chains at the posterior and their
/// independent proposals. With w = prior L / q and c = `proposal_worth`, Z solves
///
///   sum over proposals of w / (w + c Z) = sum over chain states of Z / (w + c Z).
///
/// Every term is bounded, so where q has too light a tail the error stays finite and
/// honest, which plain importance sampling's does not. It comes from the scatter between chains.
/// `scratch` holds as many values as the trace.
Evidence bridge_evidence(const Trace& jumps, double proposal_worth, Span<double> scratch);

/// The change in ln Z from the older half of the trace to the newer, in standard errors. It shows
/// chains that are still finding mass, however slowly they move.
double evidence_drift(const Trace& jumps, double proposal_worth, Span<double> scratch);

}  // namespace knell::sampler
