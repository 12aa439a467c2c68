#include "fuzz/samples.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "capi/text.hpp"
#include "fuzz/hdf5_writer.hpp"

namespace knell::fuzz {

namespace fs = std::filesystem;
using capi::concat;

namespace {

constexpr double kDurationS = kSampleCount / kSampleRateHz;
constexpr double kReferenceTimeS = 30 * 86400;

constexpr std::string_view kRemnantCase = R"(
[sampler]
particles = 64
effective_draws = 64
[data]
duration = 0.03125
minimum_frequency = 1600
maximum_frequency = 3648
window = "none"
[[detector]]
name = "H1"
[source]
chirp_mass = 1.186
lambda_tilde = 550
geocent_time = 1187008882
ra = 3.446
dec = -0.408
)";

constexpr std::string_view kBlackHoleCase = R"(
model = "mbhb"
[source]
reference_time = 2592000
[sampler]
particles = 64
effective_draws = 64
)";

constexpr std::string_view kStudy = R"(
[sampler]
particles = 64
effective_draws = 64
max_likelihood_calls = 200
[simulation]
chirp_mass = 1.186
lambda_tilde = 550
oscillators = ["peak"]
detectors = ["H1"]
duration = 0.03125
sample_rate = 8192
maximum_frequency = 3648
)";

std::string waveform_table() {
  const Doubles strain = remnant_waveform();
  std::string text = "time h_plus h_cross\n";
  for (size_t i = 0; i < strain.size(); i += 2) {
    text += concat(static_cast<double>(i) / 2 / kSampleRateHz, " ", strain[i], " ", strain[i + 1],
                   "\n");
  }
  return text;
}

void write_ground_files() {
  const knell_simulation_options options = small_simulation();
  const knell_binary binary = neutron_stars();
  call(knell_simulation_write, &options, &binary, "ground", nullptr, 0);
  for (const char* name : {"H1.txt", "signal.txt"}) fs::rename(fs::path("ground") / name, name);
  write_file("postmerger.toml", concat(kRemnantCase, "oscillators = ['peak']\n"));
  write_file("subsets.toml", concat(kRemnantCase, "oscillators = ['peak', '2m0']\n"));
  write_hdf5("H1.h5",
             "dataset /strain/Strain f8 16384 0:0:1e-21\n"
             "attribute /strain/Strain Xstart i8 scalar 1187008881\n"
             "attribute /strain/Strain Xspacing f8 scalar 0.0001220703125\n");
  write_file("points.txt",
             "log10_amplitude_peak log10_damping_time_peak f_peak alpha_peak phase_peak\n-21 -2 "
             "2900 0 1\n");
  write_file("waveform.txt", waveform_table());
  write_file("index.csv", "file,chirp_mass,lambda_tilde\nwaveform.txt,1.186,550\n");
  write_file("inspiral.txt", "chirp_mass mass_ratio lambda_tilde\n1.18 0.9 500\n1.19 0.8 600\n");
  write_file("study.toml", concat(kStudy, "snr = [30, 20]\nnoise_draws = 2\n"));
  write_file("ranks.toml", concat(kStudy, "prior_draws = 4\n"));
}

/// `name` gets the data, and the lines that a case needs for them are returned.
std::string simulate_black_holes(const knell_tdi_layout& layout, const std::string& name) {
  knell_mbhb_simulation_options options = defaults(knell_mbhb_simulation_options_init);
  options.overwrite = 1;
  const knell_observatory observatory = taiji();
  call(knell_mbhb_simulation_write, &options, &observatory, &layout, "space", nullptr, 0);
  fs::rename("space/data.txt", name);
  return concat("[data]\ndetector = 'taiji'\nspectrum = '", name,
                "'\nstart_time = ", kReferenceTimeS - 0.9 * layout.duration_s, "\n");
}

void write_space_files() {
  knell_tdi_layout brief = short_spectrum();
  brief.maximum_frequency_hz = 0.01;
  const std::string merger = concat(kBlackHoleCase, simulate_black_holes(brief, "data.txt"));
  write_file("mbhb.toml", merger);
  write_file("faint.toml", merger + "[prior.luminosity_distance]\nminimum = 1e11\nmaximum = 2e11");
  write_file("flow-only.toml",
             concat(kBlackHoleCase, "method = 'flow-only'\n",
                    simulate_black_holes(defaults(knell_tdi_layout_init), "day.txt")));
  write_hdf5("tdi.h5",
             "dataset /obs/tdi t:f8,X:f8,Y:f8,Z:f8 400 2582000:30 0:0:1e-22 0:0:1e-22 0:0:1e-22");
  write_file("psd.txt", "frequency psd\n1e-5 1e-42\n1 1e-41\n1e4 1e-46\n");
  write_file("catalogue.txt",
             concat("Amplitude Frequency FrequencyDerivative EclipticLatitude EclipticLongitude "
                    "Inclination Polarization InitialPhase\n",
                    capi::join(galactic_binary(), " "), "\n"));
}

}  // namespace

Doubles ramp(size_t count, double first, double step) {
  Doubles values(count);
  for (size_t i = 0; i < count; ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

Doubles noise(size_t count, double size) {
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): it must repeat.
  Doubles values(count);
  for (double& value : values) value = size * (static_cast<double>(random()) / 0x1p30 - 1);
  return values;
}

Doubles repeated(const Doubles& row, size_t count) {
  Doubles rows;
  for (size_t i = 0; i < count; ++i) rows.insert(rows.end(), row.begin(), row.end());
  return rows;
}

knell_network_options small_segment() {
  knell_network_options options = defaults(knell_network_options_init);
  options.geocent_time_s = kMergerS;
  options.ra_rad = 3.446;
  options.dec_rad = -0.408;
  options.duration_s = kDurationS;
  options.sample_rate_hz = kSampleRateHz;
  options.minimum_frequency_hz = 1600;
  options.maximum_frequency_hz = 3648;
  return options;
}

knell_binary neutron_stars() {
  knell_binary binary = defaults(knell_binary_init);
  binary.chirp_mass_msun = 1.186;
  binary.lambda_tilde = 550;
  return binary;
}

Doubles remnant() { return {-20.5, -2.3, 2900, 0, 1}; }

Doubles remnant_waveform() {
  Doubles waveform(kSampleCount);
  call(knell_postmerger_get_waveform, remnant().data(), 5, kSampleRateHz, waveform.data(),
       waveform.size());
  return waveform;
}

Priors remnant_priors() {
  const knell_binary binary = neutron_stars();
  const int64_t peak = KNELL_OSCILLATOR_PEAK;
  Priors priors(KNELL_PARAMETERS_PER_OSCILLATOR);
  call(knell_postmerger_get_priors, &binary, KNELL_PRESET_DEFAULT, 3.0, &peak, 1, priors.data(),
       priors.size());
  return priors;
}

Owned<knell_network> small_network() {
  const knell_network_options options = small_segment();
  auto network = make<knell_network>(knell_network_create, &options);
  call(knell_network_add_detector, network.get(), "H1", nullptr, nullptr, 0);
  knell_injection injection = defaults(knell_injection_init);
  Doubles strain(kSampleCount);
  call(knell_network_inject, network.get(), &injection, remnant_waveform().data(), kSampleCount,
       strain.data(), strain.size());
  call(knell_network_set_strain, network.get(), 0, kMergerS, -kDurationS / 2, strain.data(),
       strain.size());
  return network;
}

Doubles inspiral_draws() { return {1.18, 0.9, 500, 0.01, 1, 1.19, 0.8, 600, 0.01, 2}; }

knell_observatory taiji() {
  knell_observatory observatory = defaults(knell_observatory_init);
  observatory.reference_time_s = kReferenceTimeS;
  return observatory;
}

knell_tdi_layout short_spectrum() {
  knell_tdi_layout layout = defaults(knell_tdi_layout_init);
  layout.duration_s = 7200;
  layout.first_bin = 4;
  return layout;
}

Doubles black_holes() {
  return {531067, 0.64, 0.29, 0.27, 24, 0.54, 47054, 0.82, 0.05, 3.35, 1.56};
}

Priors black_hole_priors() {
  Priors priors(KNELL_MBHB_DIMENSION);
  call(knell_mbhb_get_priors, priors.data(), priors.size());
  return priors;
}

Doubles black_hole_data() {
  const knell_observatory observatory = taiji();
  const knell_tdi_layout layout = short_spectrum();
  Doubles data(4 * kSpaceBinCount);
  call(knell_mbhb_simulate, &observatory, &layout, black_holes().data(), KNELL_MBHB_DIMENSION,
       nullptr, data.data(), data.size());
  return data;
}

Doubles galactic_binary() { return {1e-23, 1e-3, 1e-18, 0.1, 4, 1, 1, 1}; }

knell_foreground_options short_foreground() {
  knell_foreground_options options = defaults(knell_foreground_options_init);
  options.start_time_s = kReferenceTimeS - 86400;
  options.duration_s = 2 * 86400;
  return options;
}

int32_t normal_likelihood(const double* points, int64_t count, int64_t dimension, double* values,
                          void* /*context*/) {
  std::fill_n(values, count, 0);
  for (int64_t i = 0; i < count * dimension; ++i) values[i / dimension] -= points[i] * points[i];
  return 0;
}

Priors host_priors() {
  return {{KNELL_PRIOR_UNIFORM, -9, 9, 0, 1},
          {KNELL_PRIOR_PERIODIC, -3, 3, 0, 1},
          {KNELL_PRIOR_NORMAL, -9, 9, 0, 2}};
}

knell_sampler_options few_particles() {
  knell_sampler_options options = defaults(knell_sampler_options_init);
  options.particles = options.effective_draws = 64;
  return options;
}

Owned<knell_sampler> new_sampler(Fit fit, const knell_pool* pool) {
  if (fit == Fit::kHost) {
    const knell_sampler_options options = few_particles();
    const Priors priors = host_priors();
    return make<knell_sampler>(knell_sampler_create, priors.data(), priors.size(), &options,
                               nullptr, 0, pool);
  }
  write_sample_files();
  constexpr std::array kPaths = {"", "postmerger.toml", "subsets.toml", "mbhb.toml",
                                 "flow-only.toml"};
  const auto analysis = make<knell_case>(knell_case_read, kPaths[static_cast<size_t>(fit)]);
  auto sampler = make<knell_sampler>(knell_case_create_sampler, analysis.get(), nullptr, pool);
  if (fit == Fit::kSubsets) call(knell_postmerger_fit_subsets, sampler.get());
  return sampler;
}

bool take_steps(knell_sampler* sampler, Fit fit, int count) {
  const auto count_down = [](const knell_progress*, void* left) -> int32_t {
    return --*static_cast<int*>(left) <= 0;
  };
  knell_error error;
  const knell_status status = knell_sampler_run(
      sampler, fit == Fit::kHost ? normal_likelihood : nullptr, count_down, &count, &error);
  return succeeded(status, error) || status == KNELL_CANCELLED || status == KNELL_NOT_CONVERGED;
}

const std::string& checkpoint_at(Fit fit, int64_t phase) {
  static std::map<std::pair<Fit, int64_t>, std::string> checkpoints;
  if (checkpoints.contains({fit, phase})) return checkpoints.at({fit, phase});
  const auto sampler = phase == KNELL_PHASE_PRIOR ? new_sampler(fit) : sampler_at(fit, phase - 1);
  while (get<knell_progress>(knell_sampler_get_progress, sampler.get()).phase < phase) {
    if (!take_steps(sampler.get(), fit, 1)) throw std::runtime_error("a sample fit failed");
  }
  return checkpoints[{fit, phase}] = saved(knell_sampler_save, sampler.get());
}

Owned<knell_sampler> sampler_at(Fit fit, int64_t phase) {
  const std::string& checkpoint = checkpoint_at(fit, phase);
  Owned<knell_sampler> sampler = new_sampler(fit);
  call(knell_sampler_load, sampler.get(), checkpoint.data(), checkpoint.size());
  return sampler;
}

knell_training_options tiny_training() {
  knell_training_options options = defaults(knell_training_options_init);
  options.rounds = 3;
  options.batch_size = 128;
  options.embedding_width = options.width = 2;
  options.embedding_blocks = options.blocks = 1;
  return options;
}

Owned<knell_trainer> new_trainer(const knell_pool* pool) {
  const knell_training_options options = tiny_training();
  return make<knell_trainer>(knell_trainer_create, noise(kPairCount, 1).data(), kPairCount,
                             noise(kPairCount, 2).data(), kPairCount, kPairCount, &options, pool);
}

const std::string& trainer_checkpoint() {
  static const std::string bytes = [] {
    const Owned<knell_trainer> trainer = new_trainer();
    call(knell_trainer_step, trainer.get());
    return saved(knell_trainer_save, trainer.get());
  }();
  return bytes;
}

const std::string& tiny_weights() {
  static const std::string bytes = [] {
    const Owned<knell_trainer> trainer = new_trainer();
    const std::string& checkpoint = trainer_checkpoint();
    call(knell_trainer_load, trainer.get(), checkpoint.data(), checkpoint.size());
    return saved(knell_flow_save, make<knell_flow>(knell_trainer_create_flow, trainer.get()).get());
  }();
  return bytes;
}

knell_simulation_options small_simulation() {
  const knell_network_options segment = small_segment();
  knell_simulation_options options = defaults(knell_simulation_options_init);
  options.oscillators = "peak";
  options.detectors = "H1";
  options.snr = 20;
  options.duration_s = segment.duration_s;
  options.sample_rate_hz = segment.sample_rate_hz;
  options.minimum_frequency_hz = segment.minimum_frequency_hz;
  options.maximum_frequency_hz = segment.maximum_frequency_hz;
  options.overwrite = 1;
  return options;
}

void write_sample_files() {
  if (fs::exists("flow.safetensors")) return;
  write_ground_files();
  write_space_files();
  write_file("flow.safetensors", tiny_weights());
}

}  // namespace knell::fuzz
