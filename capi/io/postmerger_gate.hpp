#pragma once

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"

namespace knell::io {

/// Makes the likelihood with the gate that [data] asks for, and records what that did. If the data
/// are gated, an uncertain merger time among the parameters becomes fixed at its latest.
Owned<knell_postmerger> make_gated_likelihood(const CaseTable& top, Network& network,
                                              Case& analysis);

}  // namespace knell::io
