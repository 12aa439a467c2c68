#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>
#include <map>

#include "campaign.hpp"
#include "commands.hpp"
#include "library.hpp"

namespace knell::cli {
namespace {

/// The titles of the groups of options that belong to one model start with these.
const std::string kPostmergerGroup = "Post-merger";
const std::string kMbhbGroup = "Black holes";

/// CLI11 would wrap a negative number, clamp a huge one, and read 010 as octal.
std::string check_whole_number(std::string& text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    return "'" + text + "' is not a whole number from 0 to 2^64 - 1";
  }
  text = std::to_string(value);
  return "";
}

template <class Integer>
CLI::Option* add_count(CLI::App& command, const char* name, Integer& value, const char* help) {
  return command.add_option(name, value, help)->transform(CLI::Validator(check_whole_number, ""));
}

/// knell.h would take 0 for "the default".
template <class Integer>
void add_size(CLI::App& command, const char* name, Integer& value, const char* help) {
  add_count(command, name, value, help)->check([](const std::string& text) {
    return text == "0" ? "expected 1 or more, not 0" : "";
  });
}

/// NaN, which knell.h takes for "not given", is no value to state or to show as a default.
void add_number(CLI::App& command, const char* name, double& value, const char* help) {
  CLI::Option* option = command.add_option(name, value, help)->check([](const std::string& text) {
    return text.empty() || std::isnan(std::strtod(text.c_str(), nullptr)) ? "expected a number"
                                                                          : "";
  });
  if (std::isnan(value)) return;
  std::array<char, 32> digits;
  option->default_str({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

/// Items may come between commas, between spaces, or with the option repeated.
void add_list(CLI::App& command, const char* name, std::string& list, const char* help) {
  const auto join = [&list](const std::vector<std::string>& items) {
    for (const std::string& item : items) list += item + ",";
  };
  command.add_option_function<std::vector<std::string>>(name, join, help);
}

/// Sets `value` to what the name that is given stands for.
template <class Value>
void add_choice(CLI::App& command, const char* name, Value& value,
                const std::map<std::string, std::int64_t>& choices, const char* help) {
  const auto set = [&value, choices](const std::string& choice) { value = choices.at(choice); };
  command.add_option_function<std::string>(name, set, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void add_threads(CLI::App& command, std::int64_t& threads) {
  add_count(command, "--threads", threads, "Default: one for each core. No result depends on it");
}

void add_checkpoint_interval(CLI::App& command, double& interval_s) {
  add_number(command, "--checkpoint-interval", interval_s, "In seconds");
  command.get_option("--checkpoint-interval")->check([](const std::string& text) {
    return text.starts_with('-') ? "expected 0 or more seconds, not " + text : "";
  });
}

void add_fit(CLI::App& app, FitArguments& arguments) {
  CLI::App& command = *app.add_subcommand("fit", "Sample a case's posterior");
  command.add_option("case", arguments.case_path, "The case file")->required();
  command.add_option("-o,--out", arguments.result_path, "The result: .json, .hdf5, .h5 or .dat")
      ->required();
  add_count(command, "--seed", arguments.seed, "Default: the case's, or else 1");
  add_threads(command, arguments.threads);
  add_choice(command, "--method", arguments.method,
             {{"exact", KNELL_METHOD_DEFAULT},
              {"default", KNELL_METHOD_DEFAULT},
              {"flow", KNELL_METHOD_FLOW},
              {"flow-only", KNELL_METHOD_FLOW_ONLY}},
             "Default: exact. For black holes, flow-only gives a trained flow's approximate draws, "
             "and flow corrects them. For a post-merger, flow adds a normalising flow's moves");
  command.add_option("--weights", arguments.weights_path,
                     "A flow from knell train. Default: the built-in one, for Taiji");
  add_size(command, "--draws", arguments.draws,
           "Effective draws. Default: the case's, or the model's choice");
  command.add_flag("--fit-subsets", arguments.fit_subsets,
                   "Also fit each subset of oscillators whose evidence the draws do not give");
  command.add_option("--signal", arguments.signal_path,
                     "A noise-free post-merger signal, for the fitting factor");
  command.add_option("--checkpoint", arguments.checkpoint_path,
                     "Resume from this file, and save to it at intervals and when stopped");
  add_checkpoint_interval(command, arguments.checkpoint_interval_s);
  command.callback([&] { fit(arguments); });
}

void add_train(CLI::App& app, TrainArguments& arguments) {
  CLI::App& command = *app.add_subcommand("train", "Train a flow for black holes");
  knell_training_options& options = arguments.options;
  command.add_option("case", arguments.case_path,
                     "A case with the priors, detector, noise and segment. Default: the paper's");
  command.add_option("-o,--out", arguments.weights_path, "The weights: .safetensors")->required();
  add_count(command, "--seed", options.seed, "Of the simulations and the training")
      ->capture_default_str();
  add_threads(command, arguments.threads);
  add_choice(command, "--path", options.path,
             {{"trig", KNELL_PATH_TRIG}, {"linear", KNELL_PATH_LINEAR}},
             "Default: trig, which preserves the variance");
  add_size(command, "--rounds", options.rounds, "Of 32 steps each");
  add_size(command, "--batch-size", options.batch_size, "A multiple of 128");
  add_number(command, "--learning-rate", options.learning_rate, "At its peak");
  add_size(command, "--embedding-width", options.embedding_width, "Of the data's network");
  add_size(command, "--embedding-blocks", options.embedding_blocks, "Its residual blocks");
  add_size(command, "--width", options.width, "Of the velocity's network");
  add_size(command, "--blocks", options.blocks, "Its residual blocks");
  command.add_option(
      "--checkpoint", arguments.checkpoint_path,
      "Resume from this file, and save to it. Default: beside the weights, until they are written");
  add_checkpoint_interval(command, arguments.checkpoint_interval_s);
  command.callback([&] { train(arguments); });
}

void add_loglike(CLI::App& app, LoglikeArguments& arguments) {
  CLI::App& command = *app.add_subcommand("loglike", "Print each point's log-likelihood ratio");
  command.add_option("case", arguments.case_path, "The case file")->required();
  command.add_option("points", arguments.points_path, "A table headed by parameter names")
      ->required();
  add_threads(command, arguments.threads);
  command.callback([&] { loglike(arguments); });
}

void add_campaign(CLI::App& app, CampaignArguments& arguments) {
  CLI::App& command = *app.add_subcommand("campaign", "Simulate and fit a study's many events");
  command.add_option("study", arguments.study_path, "The study file")->required();
  command.add_option(
      "-o,--out", arguments.folder,
      "A folder for the table, to be resumed if it is begun. Default: STUDY-results");
  command.add_option("--inputs", arguments.input_folder,
                     "The folder where the study's paths start. Default: its own");
  add_count(command, "--threads", arguments.threads,
            "Fits at a time. Default: one for each core, or under MPI, for each rank");
  CLI::Option* shard = command.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { arguments.set_shard(text); },
      "I/N: every Nth fit, for job I of an array from 0 to N - 1, or from 1 to N");
  command
      .add_flag("--collect", arguments.collects, "Only write the table of the fits that are done")
      ->excludes(shard);
  command.callback([&] { campaign(arguments); });
}

void add_selftest(CLI::App& app, std::int64_t& threads) {
  CLI::App& command =
      *app.add_subcommand("selftest", "Check that this machine gives the release's own bytes");
  add_threads(command, threads);
  command.callback([&] { selftest(threads); });
}

void add_common_options(CLI::App& command, SimulateArguments& arguments) {
  command.add_option("-o,--out", arguments.folder, "A new or empty folder")->required();
  command.add_flag("--force", arguments.force, "Replace a case that is in the folder");
  command.add_option("--model", arguments.model, "A post-merger, or massive black holes")
      ->check(CLI::IsMember({"postmerger", "mbhb"}))
      ->capture_default_str();
  add_list(command, "--set", arguments.parameters, "Parameters, such as f_peak=2900 or chi_1=0.5");
  add_number(command, "--snr", arguments.snr, "Of all the data; 0 for noise alone");
  command.add_option("--psd-file", arguments.psd_path, "Frequency and PSD, for all the data");
  command.add_option("--asd-file", arguments.asd_path, "Frequency and ASD, for all the data");
  command.add_flag("--zero-noise", arguments.zero_noise, "Write the signal alone");
  add_count(command, "--seed", arguments.seed, "Of the noise, of --draw and of a population")
      ->capture_default_str();
  add_number(command, "--duration", arguments.duration_s,
             "In seconds. Default: 0.125, or for black holes, a day");
  add_number(command, "--minimum-frequency", arguments.minimum_frequency_hz, "In Hz");
  add_number(command, "--maximum-frequency", arguments.maximum_frequency_hz, "In Hz");
}

void add_signal_options(CLI::App& command, SimulateArguments::Postmerger& arguments) {
  command.option_defaults()->group(kPostmergerGroup + " signal");
  command.add_option("--waveform", arguments.waveform_path,
                     "A simulation's waveform. Default: the analytic model");
  command.add_option("--format", arguments.waveform_format,
                     "auto, polarisations, quadrupole, core-text or core-hdf5");
  add_number(command, "--total-mass", arguments.options.total_mass_msun,
             "Of a CoRe waveform that does not state it, in solar masses");
  add_list(command, "--oscillators", arguments.oscillators, "Default: peak,spiral,2m0,high");
  add_number(command, "--distance", arguments.options.distance_mpc, "In Mpc, face-on");
}

void add_source_options(CLI::App& command, SimulateArguments::Postmerger& arguments) {
  knell_binary& binary = arguments.binary;
  command.option_defaults()->group(kPostmergerGroup +
                                   " source (masses and tides default to the waveform's metadata)");
  add_number(command, "--chirp-mass", binary.chirp_mass_msun, "In solar masses");
  add_number(command, "--mass-1", binary.mass_1_msun, "With --mass-2, in place of the chirp mass");
  add_number(command, "--mass-2", binary.mass_2_msun, "In solar masses");
  add_number(command, "--lambda-tilde", binary.lambda_tilde, "The binary's tidal deformability");
  add_number(command, "--lambda-1", binary.lambda_1, "With --lambda-2, in place of the binary's");
  add_number(command, "--lambda-2", binary.lambda_2, "The second star's");
  add_number(command, "--radius", binary.radius_km, "In km, for the spectral type");
  add_number(command, "--geocent-time", arguments.options.geocent_time_s, "GPS time of the merger");
  add_number(command, "--ra", arguments.options.ra_rad, "In radians");
  add_number(command, "--dec", arguments.options.dec_rad, "In radians");
  add_number(command, "--psi", arguments.options.psi_rad, "Polarisation angle, in radians");
}

void add_data_options(CLI::App& command, SimulateArguments::Postmerger& arguments) {
  knell_simulation_options& options = arguments.options;
  command.option_defaults()->group(kPostmergerGroup + " data");
  add_list(command, "--detectors", arguments.detectors,
           "Of H1, L1, V1, K1, ET, CE and NEMO. Default: H1,L1,V1");
  add_list(command, "--noise", arguments.noise,
           "Built-in curves, one for all or one for each. Default: each detector's own");
  add_number(command, "--sample-rate", options.sample_rate_hz, "In Hz");
}

void add_mbhb_options(CLI::App& command, SimulateArguments::Mbhb& arguments) {
  knell_observatory& observatory = arguments.observatory;
  knell_tdi_layout& layout = arguments.layout;
  command.option_defaults()->group(kMbhbGroup + " (--model mbhb)");
  command.add_flag("--draw", arguments.draw,
                   "Draw the source and its day. Default: Table 4 of arXiv:2407.07125");
  command.add_option("--detector", arguments.detector, "taiji, lisa, lisa-sangria or tianqin")
      ->capture_default_str();
  add_count(command, "--tdi-generation", observatory.tdi_generation, "1 or 2")
      ->capture_default_str();
  add_choice(command, "--domain", layout.domain,
             {{"frequency", KNELL_DOMAIN_FREQUENCY}, {"time", KNELL_DOMAIN_TIME}},
             "A spectrum, which is the default, or a time series");
  add_choice(command, "--channels", layout.channel_count, {{"AE", 2}, {"XYZ", 3}},
             "Of a time series. Default: AE");
  add_number(command, "--sample-step", layout.step_s, "In seconds");
  add_number(command, "--reference-time", observatory.reference_time_s,
             "That the coalescence time counts from, in seconds. Default: day 30");
  add_number(command, "--start-time", layout.start_time_s,
             "In seconds. Default: up to 0.9 of the duration before the reference time");
  add_number(command, "--confusion-years", observatory.confusion_years,
             "Adds the Galactic binaries that so long a mission leaves");
  command.add_option("--foreground", arguments.foreground,
                     "'population' or a catalogue: its own signal, in place of Gaussian confusion");
  add_count(command, "--population-size", arguments.population_size, "Binaries to draw")
      ->capture_default_str();
  add_number(command, "--orbit-phase", observatory.orbit_phase_rad, "In radians, at time 0");
  add_number(command, "--rotation-phase", observatory.rotation_phase_rad,
             "Of the triangle in its plane, in radians");
  add_choice(command, "--geometry", observatory.geometry,
             {{"barycentre", KNELL_GEOMETRY_BARYCENTRE}, {"arrival", KNELL_GEOMETRY_ARRIVAL}},
             "Default: barycentre for a spectrum, and arrival for a time series");
}

void refuse_other_models_options(const CLI::App& command, const std::string& model) {
  const bool is_mbhb = model == "mbhb";
  for (const CLI::Option* option : command.parse_order()) {
    if (!option->get_group().starts_with(is_mbhb ? kPostmergerGroup : kMbhbGroup)) continue;
    throw Failure(kExitBadInput,
                  option->get_name() + " is only for --model " + (is_mbhb ? "postmerger" : "mbhb"));
  }
}

void add_simulate(CLI::App& app, SimulateArguments& arguments) {
  CLI::App& command = *app.add_subcommand("simulate", "Write a case folder with simulated data");
  add_common_options(command, arguments);
  add_signal_options(command, arguments.postmerger);
  add_source_options(command, arguments.postmerger);
  add_data_options(command, arguments.postmerger);
  add_mbhb_options(command, arguments.mbhb);
  command.callback([&] {
    refuse_other_models_options(command, arguments.model);
    simulate(arguments);
  });
}

int run(int argc, char** argv) {
  int64_t version = 0;
  const char* version_text = nullptr;
  call(knell_version_get, &version, &version_text);

  CampaignArguments campaign_arguments;
  FitArguments fit_arguments;
  LoglikeArguments loglike_arguments;
  SimulateArguments simulate_arguments;
  TrainArguments train_arguments;
  std::int64_t selftest_threads = 0;
  CLI::App app("Bayesian parameter estimation for gravitational-wave mergers", "knell");
  app.set_version_flag("--version", std::string("knell ") + version_text);
  app.require_subcommand(0, 1);
  add_fit(app, fit_arguments);
  add_loglike(app, loglike_arguments);
  add_simulate(app, simulate_arguments);
  add_campaign(app, campaign_arguments);
  add_train(app, train_arguments);
  add_selftest(app, selftest_threads);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    const int status = app.exit(error, help);
    print(help.str());
    return status == 0 ? 0 : kExitBadInput;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::fputs(app.help().c_str(), stderr);
  return kExitBadInput;
}

}  // namespace
}  // namespace knell::cli

int main(int argc, char** argv) {
  knell::cli::spare_address_space();
  try {
    return knell::cli::run(argc, argv);
  } catch (const std::exception& error) {
    return knell::cli::complain(error);
  }
}
