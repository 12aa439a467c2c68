#pragma once

// A study's [simulation] table, as calls of the code behind `knell simulate`.

#include <functional>

#include "capi/io/campaign/inputs.hpp"
#include "capi/io/case_folder.hpp"

namespace knell::io {

/// What differs between the events of one source.
struct EventRequest {
  std::uint64_t seed = 0;
  double snr = capi::kNotGiven;
  std::string drawn_parameters = "";  ///< A list of NAME=NUMBER. The study's `set` overrides them.
  bool is_trial = false;  ///< Leaves out what is slow and cannot change the case's form.
};

/// A waveform, or a built-in model, which has no label.
struct Simulator {
  std::string label;
  std::function<SimulatedCase(const EventRequest&)> simulate;
};

inline constexpr std::string_view kSimulationKey = "simulation";

/// These take the study's top table, and refuse unknown keys in [simulation].
std::vector<Simulator> read_postmerger_simulators(const CaseTable& top, StudyInputs& inputs);
std::vector<Simulator> read_mbhb_simulators(const CaseTable& top, StudyInputs& inputs);

}  // namespace knell::io
