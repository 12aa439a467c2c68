#pragma once

// What each subcommand does, once its arguments are parsed.

#include <knell.h>

#include <cstdint>
#include <optional>
#include <string>

namespace knell::cli {

struct FitArguments {
  std::string case_path;
  std::string result_path;
  std::optional<std::uint64_t> seed;
  std::optional<std::int64_t> method;
  std::int64_t threads = 0;
  std::string signal_path;
  std::string checkpoint_path;
  double checkpoint_interval_s = 60;
};

void fit(const FitArguments& arguments);

struct LoglikeArguments {
  std::string case_path;
  std::string points_path;
  std::int64_t threads = 0;
};

void loglike(const LoglikeArguments& arguments);

struct SimulateArguments {
  SimulateArguments();

  std::string folder;
  knell_binary binary = {};
  knell_simulation_options options = {};  ///< Its text and flags are set from what follows.
  std::string waveform_path, waveform_format, oscillators, parameters;
  std::string detectors, noise, psd_path, asd_path;
  bool zero_noise = false;
  bool force = false;
};

void simulate(const SimulateArguments& arguments);

}  // namespace knell::cli
