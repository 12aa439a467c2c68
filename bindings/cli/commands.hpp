#pragma once

// What each subcommand does, once its arguments are parsed.

#include <knell.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

namespace knell::cli {

struct FitArguments {
  std::string case_path;
  std::string result_path;
  std::optional<std::uint64_t> seed;
  std::optional<std::int64_t> method, draws;
  std::string weights_path;
  std::int64_t threads = 0;
  bool fit_subsets = false;
  std::string signal_path;
  std::string checkpoint_path;
  double checkpoint_interval_s = 60;
};

void fit(const FitArguments& arguments);

struct TrainArguments {
  TrainArguments();

  std::string case_path, weights_path, checkpoint_path;
  knell_training_options options = {};
  std::int64_t threads = 0;
  double checkpoint_interval_s = 60;
};

void train(const TrainArguments& arguments);

struct LoglikeArguments {
  std::string case_path;
  std::string points_path;
  std::int64_t threads = 0;
};

void loglike(const LoglikeArguments& arguments);

struct SimulateArguments {
  SimulateArguments();

  /// For either model. A number that is not given is NaN.
  std::string folder, model = "postmerger";
  std::string parameters, psd_path, asd_path;
  double snr = NAN, duration_s = NAN, minimum_frequency_hz = NAN, maximum_frequency_hz = NAN;
  std::uint64_t seed = 1;
  bool zero_noise = false;
  bool force = false;

  /// The structs' text, and what is above, are filled in when they are used.
  struct Postmerger {
    knell_binary binary = {};
    knell_simulation_options options = {};
    std::string waveform_path, waveform_format, oscillators, detectors, noise;
  } postmerger;

  struct Mbhb {
    knell_observatory observatory = {};
    knell_tdi_layout layout = {};
    std::string detector, foreground;
    std::int64_t population_size = KNELL_GALAXY_SIZE;
    bool draw = false;
  } mbhb;
};

void simulate(const SimulateArguments& arguments);

void selftest(std::int64_t threads);

}  // namespace knell::cli
