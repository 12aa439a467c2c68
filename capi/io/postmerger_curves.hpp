#pragma once

// The curves over the band that a post-merger result holds for its figures (docs/results.md).

#include <vector>

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"

namespace knell::io {

/// The real (0) or imaginary (1) parts.
std::vector<double> part_of(Span<const double> pairs, size_t part);

/// The noise, the data, the median waveform in each detector, and each oscillator's spectrum.
void add_fit_curves(const Network& network, const knell_postmerger* likelihood,
                    const Posterior& posterior, const knell_pool* pool, Findings& findings);

/// A known signal, in the forms that the reconstruction has.
std::vector<Findings::Entry> signal_curves(const Network& network, Span<const double> waveform);

}  // namespace knell::io
