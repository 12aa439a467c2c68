#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// Reads all of a `model = "postmerger"` case but its label and [sampler].
Case read_postmerger_case(const CaseTable& top);

/// The KNELL_OSCILLATOR_* of each name.
std::vector<int64_t> oscillators_named(Span<const std::string> names);

/// The names and the preset's priors.
std::vector<Parameter> postmerger_parameters(const knell_binary& binary, int64_t preset,
                                             double truncate_sigma,
                                             Span<const int64_t> oscillators);

std::vector<std::string> advisories_of(const knell_prediction& prediction);

}  // namespace knell::io
