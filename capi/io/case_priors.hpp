#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// Replaces the priors that a [prior] table names. `other_keys` are the model's own keys there.
void override_priors(const CaseTable& table, capi::Names other_keys, Span<Parameter> parameters);

}  // namespace knell::io
