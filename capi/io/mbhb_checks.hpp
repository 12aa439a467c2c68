#pragma once

// Reasons to doubt a black-hole fit. Each function may add to the advisories.

#include "capi/io/case.hpp"

namespace knell::io {

/// Whether the posterior piles up against an edge of the prior of the mass, time or distance.
void check_edges(const Posterior& posterior, std::vector<std::string>& advisories);

/// Whether a flow's uncorrected draws are far wider than the posterior.
void check_flow_draws(const Posterior& posterior, std::vector<std::string>& advisories);

/// From the fast likelihood's error in ln L, over some of the draws.
void check_fast_likelihood(const Posterior& posterior, double rms_error,
                           std::vector<std::string>& advisories);

/// From (r|r) of the data less the best draw, and the mean of (n|n) for noise n.
void check_residual(double residual_power, double noise_power,
                    std::vector<std::string>& advisories);

}  // namespace knell::io
