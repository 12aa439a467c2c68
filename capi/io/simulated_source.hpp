#pragma once

#include <string>
#include <vector>

#include "capi/io/case.hpp"

namespace knell::io {

/// The signal that a simulation injects, before it is scaled.
struct SimulatedSource {
  knell_binary binary = {};  ///< As stated, with its gaps filled.
  std::vector<std::string> oscillators;
  std::vector<double> waveform;  ///< h+ + i hx for half a segment.
  /// From where `waveform` is seen, or NaN if that is unknown.
  double distance_mpc = capi::kNotGiven;
  std::vector<Parameter> parameters;  ///< With the priors that the case will have.
  std::vector<double> point;          ///< Their values, for the analytic model.
  std::vector<std::string> notes;     ///< What was assumed.
};

SimulatedSource make_source(const knell_simulation_options& options, const knell_binary& binary,
                            size_t sample_count);

}  // namespace knell::io
