#pragma once

#include "capi/io/case_folder.hpp"

namespace knell::io {

knell_simulation_options default_simulation_options();

SimulatedCase simulate_case(const knell_simulation_options& options, const knell_binary& binary);

}  // namespace knell::io
