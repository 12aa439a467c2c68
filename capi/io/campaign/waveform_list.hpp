#pragma once

#include "capi/io/calls.hpp"
#include "capi/io/campaign/inputs.hpp"
#include "capi/io/case_table.hpp"

namespace knell::io {

/// A waveform, with what a study says of it. An empty path stands for the analytic model.
struct StudyWaveform {
  std::string label, path, format;
  double total_mass_msun = capi::kNotGiven;
  knell_binary binary = defaults(knell_binary_init);
};

/// The keys that `fill_gaps` reads.
inline constexpr std::array<std::string_view, 10> kWaveformKeys = {
    "format",       "total_mass", "chirp_mass", "mass_1", "mass_2",
    "lambda_tilde", "lambda_1",   "lambda_2",   "radius", "spectral_type"};

/// Takes from `table` what is not yet known. The masses go together, and so do the tides.
void fill_gaps(const CaseTable& table, StudyWaveform& waveform);

/// Those of `index`, `waveforms` and [[waveform]], in that order. There may be none.
std::vector<StudyWaveform> list_waveforms(const CaseTable& simulation, StudyInputs& inputs);

}  // namespace knell::io
