#pragma once

// What an oscillator's parameters may be. The ranges are far wider than any remnant's.

#include "capi/io/case.hpp"

namespace knell::io {

/// `index` is the parameter's place in a point.
void require_possible_value(size_t index, double value, std::string_view name);

/// Of the priors that the table states.
void require_possible_priors(const CaseTable& prior, Span<const Parameter> parameters);

}  // namespace knell::io
