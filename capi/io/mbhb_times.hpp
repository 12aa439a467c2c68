#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// Refuses a prior whose signals all miss the data. Returns advice if some of its mergers do.
std::vector<std::string> check_times(Span<const Parameter> parameters, double reference_time_s,
                                     bool is_series, const knell_mbhb_info& info);

/// Refuses a source that is outside the default prior's times, and whose signal misses the data.
void check_source_time(Span<const double> point, double reference_time_s, bool is_series,
                       const knell_mbhb_info& info);

}  // namespace knell::io
