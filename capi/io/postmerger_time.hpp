#pragma once

// An uncertain merger time in a case, and in its result.

#include "capi/io/case.hpp"

namespace knell::io {

/// The parameter's preset, if source.geocent_time_error or the [prior] table calls for one.
std::optional<Parameter> merger_time_parameter(const CaseTable& source, const CaseTable& prior);

/// Refuses a merger time whose prior reaches a taper.
void check_merger_times(const CaseTable& top, Span<const Parameter> parameters,
                        const knell_postmerger* likelihood);

/// Warns if the merger time is pressed against an end of its prior.
void check_merger_time(const Posterior& posterior, std::vector<std::string>& advisories);

/// A waveform that starts `lead` samples before geocent_time, as one that starts there. A segment
/// is periodic, so those samples go to the end of a whole one.
std::vector<double> from_geocent_time(Span<const double> waveform, size_t lead);

}  // namespace knell::io
