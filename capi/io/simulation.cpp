#include "capi/io/simulation.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/case_folder.hpp"
#include "capi/io/case_network.hpp"
#include "capi/io/postmerger_case.hpp"
#include "capi/io/simulated_source.hpp"
#include "lib/detector/gps_time.hpp"
#include "lib/math/elementary.hpp"
#include "lib/postmerger/likelihood.hpp"
#include "lib/postmerger/relations.hpp"
#include "lib/postmerger/waveform.hpp"

namespace knell::io {

using capi::concat;
using capi::given;
using capi::length_of;
using capi::require;

namespace {

struct Detector {
  std::string name;
  std::string noise_line;  ///< Of the case file.
};

struct Event {
  Network network;
  std::vector<Detector> detectors;
  SimulatedSource source;
  knell_injection injection;
};

Network make_network(const knell_simulation_options& options) {
  knell_network_options settings = defaults(knell_network_options_init);
  settings.geocent_time_s = options.geocent_time_s;
  settings.ra_rad = options.ra_rad;
  settings.dec_rad = options.dec_rad;
  settings.psi_rad = options.psi_rad;
  settings.duration_s = options.duration_s;
  settings.sample_rate_hz = options.sample_rate_hz;
  settings.minimum_frequency_hz = options.minimum_frequency_hz;
  settings.maximum_frequency_hz = options.maximum_frequency_hz;
  Network network(settings);
  using postmerger::Likelihood;
  capi::require_within(network.band.sample_count, Likelihood::kMinSampleCount,
                       Likelihood::kMaxSampleCount, "duration times the sample rate");
  return network;
}

std::vector<Detector> add_detectors(const knell_simulation_options& options, Network& network,
                                    std::vector<File>& files) {
  const std::vector<std::string> names = split_list(options.detectors, "H1,L1,V1");
  const std::vector<std::string> curves = split_list(options.noise);
  require(curves.empty() || !(given(options.psd_path) || given(options.asd_path)),
          "give only one of noise curves, a PSD file and an ASD file");
  require(curves.size() <= 1 || curves.size() == names.size(), "there are ", curves.size(),
          " noise curves for ", names.size(), " detectors; expected one, or one for each");
  const std::optional<CopiedNoise> own = copy_noise(options.psd_path, options.asd_path, files);

  std::vector<Detector> detectors;
  for (size_t i = 0; i < names.size(); ++i) {
    for (const std::string& name : interferometers_of(names[i])) {
      const std::string curve = curves.empty() ? default_noise_of(name) : curves[i % curves.size()];
      network.add_detector(name, own ? own->noise.table() : built_in_noise(curve));
      detectors.push_back({name, own ? own->case_line : line("noise", curve)});
    }
  }
  return detectors;
}

knell_injection plan_injection(const knell_simulation_options& options,
                               const SimulatedSource& source) {
  knell_injection injection = defaults(knell_injection_init);
  injection.snr = options.snr;
  if (given(options.distance_mpc)) injection.scale = source.distance_mpc / options.distance_mpc;
  injection.add_noise = options.add_noise;
  injection.seed = options.seed;
  return injection;
}

/// To 1e-14 s, which holds a sample's time at 16384 Hz exactly. One double could not.
std::string gps_text(detector::GpsTime time) {
  constexpr int64_t kTicksPerSecond = 100'000'000'000'000;
  const double whole = std::floor(time.offset_s);
  const int64_t ticks = std::llround((time.offset_s - whole) * double{kTicksPerSecond});
  return absl::StrFormat("%d.%014d", time.epoch_s + std::llround(whole) + ticks / kTicksPerSecond,
                         ticks % kTicksPerSecond);
}

std::string strain_text(const knell_network_options& segment, Span<const double> strain) {
  const auto merger = detector::GpsTime::from_seconds(segment.geocent_time_s);
  std::string text = "# gps_time strain\n";
  for (size_t i = 0; i < strain.size(); ++i) {
    const double time_s = static_cast<double>(i) / segment.sample_rate_hz - segment.duration_s / 2;
    text += concat(gps_text(merger + time_s), " ", strain[i], "\n");
  }
  return text;
}

std::string signal_text(Span<const double> waveform, double sample_rate_hz) {
  std::string text = "# time h_plus h_cross\n";
  for (size_t i = 0; i < waveform.size() / 2; ++i) {
    text += concat(absl::StrFormat("%.14f ", static_cast<double>(i) / sample_rate_hz),
                   waveform[2 * i], " ", waveform[2 * i + 1], "\n");
  }
  return text;
}

std::string case_text(const Event& event) {
  const knell_binary& binary = event.source.binary;
  const knell_network_options& segment = event.network.options;
  std::string text = concat(
      line("model", "postmerger"), "\n[source]\n", line("chirp_mass", binary.chirp_mass_msun),
      line("mass_1", binary.mass_1_msun), line("mass_2", binary.mass_2_msun),
      line("lambda_tilde", binary.lambda_tilde), line("lambda_1", binary.lambda_1),
      line("lambda_2", binary.lambda_2), line("radius", binary.radius_km));
  if (binary.spectral_type != KNELL_SPECTRAL_TYPE_DERIVE) {
    text += line("spectral_type", postmerger::kSpectralTypeNames[binary.spectral_type]);
  }
  text += concat("oscillators = [\"", capi::join(event.source.oscillators, "\", \""), "\"]\n",
                 line("geocent_time", segment.geocent_time_s), line("ra", segment.ra_rad),
                 line("dec", segment.dec_rad), line("psi", segment.psi_rad));
  text +=
      concat("\n[data]\n", line("duration", segment.duration_s),
             line("minimum_frequency", segment.minimum_frequency_hz),
             line("maximum_frequency", segment.maximum_frequency_hz),
             "window = \"none\"  # Simulated noise is periodic. Leave this out for real data.\n");
  for (const Detector& detector : event.detectors) {
    text += concat("\n[[detector]]\n", line("name", detector.name),
                   line("strain", detector.name + ".txt"), detector.noise_line);
  }
  return text;
}

/// NaN if it is unknown, or if there is no signal.
double distance_mpc(const Event& event) {
  const double scale = event.injection.scale;
  return scale > 0 ? event.source.distance_mpc / scale : capi::kNotGiven;
}

/// The analytic model's parameters after scaling. Empty for any other signal, or for none.
std::vector<double> injected_point(const Event& event) {
  if (event.injection.scale == 0) return {};
  std::vector<double> point = event.source.point;
  for (size_t k = postmerger::kLog10Amplitude; k < point.size(); k += postmerger::kFieldCount) {
    point[k] += math::log10(event.injection.scale);
  }
  return point;
}

std::string truth_text(const knell_simulation_options& options, const Event& event) {
  const knell_injection& injection = event.injection;
  std::string text =
      concat(kTruthHeader,
             line("waveform", given(options.waveform_path) ? options.waveform_path : "analytic"),
             line("total_mass", options.total_mass_msun), line("snr", injection.snr),
             line("distance", distance_mpc(event)),
             injection.add_noise != 0 ? line("noise_seed", concat(injection.seed)) : "");
  return text + truth_table(event.source.parameters, injected_point(event));
}

std::string report(const Event& event) {
  const auto prediction = get<knell_prediction>(knell_binary_predict, &event.source.binary);
  std::string text;
  for (const std::string& note : event.source.notes) text += "note: " + note + "\n";
  for (const std::string& advice : advisories_of(prediction)) text += "warning: " + advice + "\n";
  text += warn_outside_priors(event.source.parameters, injected_point(event));
  absl::StrAppendFormat(&text, "network SNR %.4g in", event.injection.snr);
  for (const Detector& detector : event.detectors) text += " " + detector.name;
  if (given(distance_mpc(event))) {
    absl::StrAppendFormat(&text, ", at %.3g Mpc", distance_mpc(event));
  }
  absl::StrAppendFormat(
      &text, "\nchirp mass %.4f, lambda_tilde %.0f: type %s, predicted peak %.0f Hz\n",
      prediction.chirp_mass_msun, prediction.lambda_tilde,
      std::string(postmerger::kSpectralTypeNames[prediction.spectral_type]), prediction.f_peak_hz);
  return text;
}

}  // namespace

knell_simulation_options default_simulation_options() {
  const knell_network_options segment = defaults(knell_network_options_init);
  knell_simulation_options options = {};
  options.size = sizeof(options);
  options.total_mass_msun = options.snr = options.distance_mpc = capi::kNotGiven;
  options.add_noise = 1;
  options.seed = 1;
  // The time and place of GW170817.
  options.geocent_time_s = 1187008882;
  options.ra_rad = 3.446;
  options.dec_rad = -0.408;
  options.psi_rad = segment.psi_rad;
  options.duration_s = segment.duration_s;
  options.sample_rate_hz = segment.sample_rate_hz;
  options.minimum_frequency_hz = segment.minimum_frequency_hz;
  options.maximum_frequency_hz = segment.maximum_frequency_hz;
  return options;
}

SimulatedCase simulate_case(const knell_simulation_options& options, const knell_binary& binary) {
  require(options.geocent_time_s >= options.duration_s / 2, "geocent_time is ",
          options.geocent_time_s, "; expected a GPS time of at least half the duration");
  std::vector<File> files;
  Event event = {make_network(options), {}, {}, {}};
  const size_t sample_count = event.network.band.sample_count;
  event.detectors = add_detectors(options, event.network, files);
  event.source = make_source(options, binary, sample_count);
  event.injection = plan_injection(options, event.source);

  std::vector<double> strain(event.detectors.size() * sample_count);
  std::vector<double>& waveform = event.source.waveform;
  call(knell_network_inject, event.network.handle.get(), &event.injection, waveform.data(),
       length_of(waveform), strain.data(), length_of(strain));
  require_bearable(event.injection.snr);

  const Rows<const double> series(strain.data(), event.detectors.size(), sample_count);
  for (size_t i = 0; i < series.count(); ++i) {
    files.push_back(
        {event.detectors[i].name + ".txt", strain_text(event.network.options, series[i])});
  }
  files.push_back({"signal.txt", signal_text(waveform, options.sample_rate_hz)});
  files.push_back({"truth.toml", truth_text(options, event)});
  files.push_back({"case.toml", case_text(event)});
  return {std::move(files), report(event)};
}

}  // namespace knell::io
