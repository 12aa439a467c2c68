#pragma once

#include "capi/io/case_folder.hpp"

namespace knell::io {

inline constexpr knell_mbhb_simulation_options kDefaultMbhbSimulation = {
    .size = sizeof(knell_mbhb_simulation_options),
    .parameters = nullptr,
    .draw = 0,
    .snr = capi::kNotGiven,
    .psd_path = nullptr,
    .asd_path = nullptr,
    .add_noise = 1,
    .seed = 1,
    .overwrite = 0,
    .foreground = nullptr,
    .population_size = KNELL_GALAXY_SIZE};

SimulatedCase simulate_mbhb_case(const knell_mbhb_simulation_options& options,
                                 knell_observatory observatory, knell_tdi_layout layout);

}  // namespace knell::io
