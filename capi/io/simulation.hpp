#pragma once

#include <string>

#include "capi/include/knell.h"

namespace knell::io {

knell_simulation_options default_simulation_options();

/// Writes a post-merger case folder, and returns a report for people to read.
std::string simulate_case(const knell_simulation_options& options, const knell_binary& binary,
                          const std::string& folder);

}  // namespace knell::io
