#pragma once

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"

namespace knell::io {

/// From a network whose detectors all have their data.
std::unique_ptr<const Model> make_postmerger_model(Network network,
                                                   Owned<knell_postmerger> likelihood);

}  // namespace knell::io
