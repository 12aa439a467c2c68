#pragma once

// The inspiral's posterior in a case, and what a fit adds to it.

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"

namespace knell::io {

/// Whether [source] names a posterior. Refuses keys that do not go with that answer.
bool has_inspiral_posterior(const CaseTable& source);

/// Reads source.inspiral_posterior. Records what it predicts, and adds the reasons for care.
Owned<knell_inspiral> read_inspiral(const CaseTable& source, const Network& network,
                                    const knell_inspiral_options& options,
                                    Span<const int64_t> oscillators,
                                    std::vector<std::string>& advisories);

/// The columns that follow spectral_peak.
std::vector<Derived> inspiral_columns();

/// Adds the spectral types' probabilities, before and after the fit. Warns if the update is not
/// the main peak's doing.
void report_inspiral(const knell_inspiral* inspiral, const Posterior& posterior,
                     Findings& findings);

}  // namespace knell::io
