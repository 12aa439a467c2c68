#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// Adds the evidence for each subset and count of a converged fit's oscillators, and for each one.
void report_oscillator_evidence(const Posterior& posterior, Findings& findings);

}  // namespace knell::io
