#include "capi/io/campaign/simulators.hpp"

#include <absl/strings/str_replace.h>

#include <filesystem>

#include "capi/io/campaign/waveform_list.hpp"
#include "capi/io/case_network.hpp"
#include "capi/io/mbhb_case.hpp"
#include "capi/io/mbhb_simulation.hpp"
#include "capi/io/simulation.hpp"

namespace knell::io {

using capi::concat;
using capi::join;
using capi::require;

namespace {

/// Indexed by KNELL_DOMAIN_*, and by the count of channels less two.
constexpr std::array<std::string_view, 2> kDomainNames = {"frequency", "time"};
constexpr std::array<std::string_view, 2> kChannelNames = {"AE", "XYZ"};

/// [simulation], and where that is silent, the case's own tables.
struct Settings {
  Settings(const CaseTable& top, std::vector<std::string_view> model_keys)
      : simulation(top.table(kSimulationKey)),
        source(top.table("source")),
        data(top.table("data")) {
    model_keys.insert(model_keys.begin(),
                      {"snr", "noise_draws", "prior_draws", "seed", "set", "zero_noise", "psd_file",
                       "asd_file", "duration", "minimum_frequency", "maximum_frequency"});
    simulation.allow(model_keys);
  }

  [[nodiscard]] const CaseTable& holder(std::string_view key) const {
    if (simulation.has(key)) return simulation;
    return source.has(key) ? source : data;
  }

  void update(std::string_view key, double& value) const { value = holder(key).number(key, value); }

  [[nodiscard]] std::string list(std::string_view key) const {
    return join(holder(key).texts(key, {""}), ",");
  }

  /// The models' structs give the same names to what they have in common.
  template <class Segment>
  void update_segment(Segment& segment) const {
    update("duration", segment.duration_s);
    update("minimum_frequency", segment.minimum_frequency_hz);
    update("maximum_frequency", segment.maximum_frequency_hz);
  }

  CaseTable simulation, source, data;
};

/// What both models' simulations take.
class CommonOptions {
 public:
  /// The noise files are those of `noise`.
  CommonOptions(const CaseTable& simulation, const CaseTable& noise, StudyInputs& inputs)
      : psd_path_(watched_path(noise, "psd_file", inputs)),
        asd_path_(watched_path(noise, "asd_file", inputs)),
        adds_noise_(!simulation.flag("zero_noise")) {
    const CaseTable set = simulation.table("set");
    for (const std::string& name : set.keys()) {
      set_parameters_ += concat(name, "=", set.number(name), ",");
    }
  }

  template <class Options, class Simulate>
  SimulatedCase run(const EventRequest& request, Options options, const Simulate& simulate) const {
    const std::string parameters = request.drawn_parameters + set_parameters_;
    options.parameters = parameters.c_str();
    options.snr = request.snr;
    options.seed = request.seed;
    options.psd_path = psd_path_.c_str();
    options.asd_path = asd_path_.c_str();
    options.add_noise = adds_noise_ ? 1 : 0;
    SimulatedCase made = simulate(options);
    // The case reads the original, since the study may name a file as the copy is named.
    absl::StrReplaceAll(
        {{"\"psd.txt\"", toml_string(psd_path_)}, {"\"asd.txt\"", toml_string(asd_path_)}},
        &made.files.back().bytes);
    std::erase_if(made.files, [](const File& file) { return file.name.ends_with("sd.txt"); });
    return made;
  }

 private:
  static std::string watched_path(const CaseTable& table, std::string_view key,
                                  StudyInputs& inputs) {
    if (!table.has(key)) return "";
    std::string path = std::filesystem::absolute(inputs.locate(table.text(key)));
    inputs.watch(path);
    return path;
  }

  std::string psd_path_, asd_path_, set_parameters_;
  bool adds_noise_;
};

bool has_noise_file(const CaseTable& table) {
  return table.has("psd_file") || table.has("asd_file");
}

/// The lists of knell_simulation_options, and the table that may name a noise file.
struct Detectors {
  std::string names, curves;
  CaseTable noise;
};

Detectors read_detectors(const CaseTable& top, const Settings& settings) {
  Detectors stated = {settings.list("detectors"), settings.list("noise"), settings.simulation};
  if (!top.has("detector")) return stated;
  const std::vector<CaseTable> tables = top.tables("detector");
  require(stated.names.empty(), settings.simulation.where("detectors"),
          ": the [[detector]] tables name the detectors already");
  for (const CaseTable& table : tables) stated.names += table.text("name") + ",";
  if (!stated.curves.empty() || has_noise_file(stated.noise)) return stated;

  stated.noise = tables.front();
  for (const CaseTable& table : tables) {
    for (const std::string_view key : {"psd_file", "asd_file"}) {
      require(table.text(key, "") == stated.noise.text(key, ""), table.where(key),
              ": a simulation takes one noise file for all detectors; name it in [simulation]");
    }
    if (has_noise_file(table)) continue;
    const std::string name = interferometers_of(table.text("name")).front();
    const std::string usual = within(table.where("name"), [&] { return default_noise_of(name); });
    stated.curves += table.text("noise", usual) + ",";
  }
  return stated;
}

knell_simulation_options read_segment(const Settings& settings) {
  knell_simulation_options options = default_simulation_options();
  settings.update_segment(options);
  settings.update("distance", options.distance_mpc);
  settings.update("geocent_time", options.geocent_time_s);
  settings.update("ra", options.ra_rad);
  settings.update("dec", options.dec_rad);
  settings.update("psi", options.psi_rad);
  settings.update("sample_rate", options.sample_rate_hz);
  return options;
}

/// All but its mission.
knell_observatory read_observatory(const Settings& settings) {
  knell_observatory observatory = defaults(knell_observatory_init);
  observatory.reference_time_s = capi::kNotGiven;
  settings.update("reference_time", observatory.reference_time_s);
  settings.update("confusion_years", observatory.confusion_years);
  settings.update("orbit_phase", observatory.orbit_phase_rad);
  settings.update("rotation_phase", observatory.rotation_phase_rad);
  observatory.tdi_generation =
      settings.holder("tdi_generation").integer("tdi_generation", 1, observatory.tdi_generation);
  if (const CaseTable& table = settings.holder("geometry"); table.has("geometry")) {
    observatory.geometry = 1 + table.choice("geometry", kGeometryNames, 0);
  }
  return observatory;
}

knell_tdi_layout read_layout(const Settings& settings) {
  knell_tdi_layout layout = defaults(knell_tdi_layout_init);
  settings.update_segment(layout);
  settings.update("sample_step", layout.step_s);
  settings.update("start_time", layout.start_time_s);
  layout.domain = settings.simulation.choice("domain", kDomainNames, layout.domain);
  layout.channel_count = 2 + settings.simulation.choice("channels", kChannelNames, 0);
  return layout;
}

}  // namespace

std::vector<Simulator> read_postmerger_simulators(const CaseTable& top, StudyInputs& inputs) {
  std::vector<std::string_view> keys = {"waveforms", "waveform",     "index", "oscillators",
                                        "distance",  "geocent_time", "ra",    "dec",
                                        "psi",       "detectors",    "noise", "sample_rate"};
  keys.insert(keys.end(), kWaveformKeys.begin(), kWaveformKeys.end());
  const Settings settings(top, keys);
  const Detectors detectors = read_detectors(top, settings);
  const CommonOptions common(settings.simulation, detectors.noise, inputs);
  const knell_simulation_options segment = read_segment(settings);
  const std::string oscillators = settings.list("oscillators");

  std::vector<StudyWaveform> waveforms = list_waveforms(settings.simulation, inputs);
  if (waveforms.empty()) waveforms.emplace_back();
  std::vector<Simulator> simulators;
  for (StudyWaveform& waveform : waveforms) {
    fill_gaps(settings.simulation, waveform);
    fill_gaps(settings.source, waveform);
    const auto simulate = [=](knell_simulation_options options) {
      options.waveform_path = waveform.path.c_str();
      options.waveform_format = waveform.format.c_str();
      options.total_mass_msun = waveform.total_mass_msun;
      options.oscillators = oscillators.c_str();
      options.detectors = detectors.names.c_str();
      options.noise = detectors.curves.c_str();
      return simulate_case(options, waveform.binary);
    };
    simulators.push_back({waveform.label, [=](const EventRequest& request) {
                            return common.run(request, segment, simulate);
                          }});
  }
  return simulators;
}

std::vector<Simulator> read_mbhb_simulators(const CaseTable& top, StudyInputs& inputs) {
  const Settings settings(top, {"detector", "tdi_generation", "domain", "channels", "sample_step",
                                "reference_time", "start_time", "confusion_years", "foreground",
                                "population_size", "orbit_phase", "rotation_phase", "geometry"});
  const CaseTable& simulation = settings.simulation;
  const CommonOptions common(simulation, has_noise_file(simulation) ? simulation : settings.data,
                             inputs);
  const knell_observatory observatory = read_observatory(settings);
  const knell_tdi_layout layout = read_layout(settings);
  const std::string mission = settings.holder("detector").text("detector", observatory.mission);
  const int64_t population_size = simulation.integer("population_size", 1, KNELL_GALAXY_SIZE);
  std::string foreground = simulation.text("foreground", "");
  require(!simulation.has("population_size") || foreground == "population",
          simulation.where("population_size"), " needs foreground = \"population\"");
  if (!foreground.empty() && foreground != "population") {
    foreground = std::filesystem::absolute(inputs.locate(foreground));
    require(std::filesystem::exists(foreground), simulation.where("foreground"), ": ", foreground,
            " does not exist; expected \"population\", or a catalogue");
    inputs.watch(foreground);
  }

  const auto simulate = [=](const EventRequest& request) {
    knell_mbhb_simulation_options options = kDefaultMbhbSimulation;
    // This draws the day, unless the segment is stated.
    options.draw = !request.drawn_parameters.empty() && !capi::given(layout.start_time_s) ? 1 : 0;
    if (!request.is_trial) {
      options.foreground = foreground.c_str();
      options.population_size = population_size;
    }
    knell_observatory named = observatory;
    named.mission = mission.c_str();
    return common.run(request, options, [&](const knell_mbhb_simulation_options& whole) {
      return simulate_mbhb_case(whole, named, layout);
    });
  };
  return {{"", simulate}};
}

}  // namespace knell::io
