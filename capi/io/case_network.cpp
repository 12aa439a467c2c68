#include "capi/io/case_network.hpp"

#include <algorithm>
#include <filesystem>

#include "capi/io/case_noise.hpp"

namespace knell::io {

using capi::length_of;
using capi::require;

namespace {

/// Indexed by KNELL_WINDOW_*.
constexpr std::array<std::string_view, 2> kWindowNames = {"tukey", "none"};

knell_network_options read_options(const CaseTable& source, const CaseTable& data) {
  data.allow({"duration", "minimum_frequency", "maximum_frequency", "window", "roll_off", "gate"});
  knell_network_options options = defaults(knell_network_options_init);
  options.geocent_time_s = source.number("geocent_time");
  options.ra_rad = source.number("ra");
  options.dec_rad = source.number("dec");
  options.psi_rad = source.number("psi", options.psi_rad);
  options.duration_s = data.number("duration", options.duration_s);
  options.minimum_frequency_hz = data.number("minimum_frequency", options.minimum_frequency_hz);
  options.maximum_frequency_hz = data.number("maximum_frequency", options.maximum_frequency_hz);
  options.window = data.choice("window", kWindowNames, options.window);
  if (options.window == KNELL_WINDOW_TUKEY) {
    options.roll_off_s = data.number("roll_off", options.roll_off_s);
  } else {
    require(!data.has("roll_off"), data.where("roll_off"), " has no effect with window = \"none\"");
  }
  return options;
}

void require_same_detector(const StrainFile& file, const std::string& name) {
  // Other words in a file's name for its strain, such as a simulation's, say nothing.
  constexpr std::array<std::string_view, 6> kObservatories = {"H1", "H2", "L1", "V1", "K1", "G1"};
  require(file.detector == name || !capi::find_name(file.detector, kObservatories),
          "it is the strain of ", file.detector, "; expected that of ", name);
}

void require_enough_rate(const StrainFile& file, double maximum_frequency_hz) {
  constexpr double kFullRateHz = 16384;
  const double rate_hz = file.sample_rate_hz;
  require(rate_hz >= kFullRateHz || maximum_frequency_hz <= rate_hz / 2, "its sample rate of ",
          rate_hz, " Hz is too low: maximum_frequency is ", maximum_frequency_hz,
          " Hz, above the Nyquist frequency of ", rate_hz / 2,
          " Hz. A remnant rings at 2 to 4 kHz, so get strain sampled at 16384 Hz; GWOSC has these "
          "16 kHz files beside its 4 kHz ones. Or, if the signal is below that, lower "
          "maximum_frequency");
}

/// Adds the detectors one at a time, so that only one long strain file is in memory.
class NetworkReader {
 public:
  explicit NetworkReader(const CaseTable& top)
      : top_(top), options_(read_options(top.table("source"), top.table("data"))) {}

  void add(const CaseTable& table) {
    table.allow({"name", "strain", "noise", "psd_file", "asd_file"});
    const std::vector<std::string> names = interferometers_of(table.text("name"));
    const std::string default_curve =
        within(table.where("name"), [&] { return default_noise_of(names.front()); });
    std::vector<std::string> files = names;
    for (std::string& file : files) file += ".txt";
    files = table.texts("strain", files);
    require(files.size() == names.size(), table.where("strain"), " names ", files.size(),
            " file(s); expected one for each of ", capi::join(names));

    CaseNoise noise(table, default_curve);
    for (size_t i = 0; i < names.size(); ++i) {
      add_interferometer(table, names[i], table.locate(files[i]), noise);
    }
  }

  Network finish() && { return *std::move(network_); }

 private:
  void add_interferometer(const CaseTable& table, const std::string& name, const std::string& path,
                          CaseNoise& noise) {
    const auto is_same = [&](const std::string& other) {
      std::error_code unreadable;
      return std::filesystem::equivalent(path, other, unreadable);
    };
    require(std::ranges::none_of(paths_, is_same), table.where("strain"), ": ", path,
            " is another detector's strain already; expected a file for each");
    paths_.push_back(path);
    const std::string where = table.where("strain") + ": " + path;
    StrainFile file = read_strain(table, path);
    within(where, [&] {
      require_same_detector(file, name);
      require_enough_rate(file, options_.maximum_frequency_hz);
    });
    if (!network_) {
      options_.sample_rate_hz = file.sample_rate_hz;
      top_.table("data").record("sample_rate", file.sample_rate_hz);
      within(top_.where(), [&] { network_.emplace(options_); });
    }
    require(file.sample_rate_hz == options_.sample_rate_hz, where, " is sampled at ",
            file.sample_rate_hz, " Hz; expected the first detector's ", options_.sample_rate_hz,
            " Hz");
    if (file.fails_quality_checks) {
      network_->advisories.push_back("at the merger, the file of " + name +
                                     " flags a known fault of the detector (it fails CAT1)");
    }
    const NoiseFile curve = within(where, [&] { return noise.noise_of(file, name, *network_); });
    within(table.where(), [&] { network_->add_detector(name, curve.table()); });
    within(where, [&] {
      call(knell_network_set_strain, network_->handle.get(), count_++, file.start.epoch_s,
           file.start.offset_s, file.strain.data(), length_of(file.strain));
    });
  }

  [[nodiscard]] StrainFile read_strain(const CaseTable& table, const std::string& path) const {
    require(std::abs(options_.geocent_time_s) <= detector::GpsTime::kLimitSeconds, top_.where(),
            ": geocent_time is ", options_.geocent_time_s, "; expected a GPS time in seconds");
    within(top_.where(), [&] { capi::require_positive(options_.duration_s, "duration"); });
    const StrainRequest request = {detector::GpsTime::from_seconds(options_.geocent_time_s),
                                   options_.duration_s, CaseNoise::reach_s(options_)};
    return within(table.where("strain"), [&] { return checked(read_strain_file(path, request)); });
  }

  CaseTable top_;
  knell_network_options options_;
  std::optional<Network> network_;  ///< Made once the first file has given the sample rate.
  std::vector<std::string> paths_;
  int64_t count_ = 0;
};

}  // namespace

Network::Network(const knell_network_options& settings)
    : options(settings),
      handle(get<knell_network*>(knell_network_create, &options)),
      band(get<knell_band>(knell_network_get_band, handle.get())) {}

void Network::add_detector(const std::string& name, detector::NoiseTable noise) {
  names.push_back(name);
  call(knell_network_add_detector, handle.get(), name.c_str(), noise.frequency_hz.data(),
       noise.psd_per_hz.data(), length_of(noise.frequency_hz));
}

knell_response Network::response(int64_t detector) const {
  return get<knell_response>(knell_detector_get_response, names[detector].c_str(), options.ra_rad,
                             options.dec_rad, options.psi_rad, options.geocent_time_s);
}

std::vector<double> Network::psd_per_hz(int64_t detector) const {
  std::vector<double> psd(band.bin_count);
  call(knell_network_get_psd, handle.get(), detector, psd.data(), length_of(psd));
  return psd;
}

std::vector<double> Network::spectrum_per_hz(int64_t detector) const {
  std::vector<double> pairs(2 * band.bin_count);
  call(knell_network_get_spectrum, handle.get(), detector, pairs.data(), length_of(pairs));
  return pairs;
}

std::vector<std::string> interferometers_of(const std::string& detector) {
  if (detector == "ET") return {"ET1", "ET2", "ET3"};
  return {detector};
}

std::string default_noise_of(const std::string& interferometer) {
  return get<const char*>(knell_detector_get_noise, interferometer.c_str());
}

detector::NoiseTable built_in_noise(const std::string& curve) {
  const double* frequency_hz = nullptr;
  const double* psd_per_hz = nullptr;
  const size_t size =
      get<int64_t>(knell_noise_get_curve, curve.c_str(), &frequency_hz, &psd_per_hz);
  return {{frequency_hz, size}, {psd_per_hz, size}};
}

Network read_network(const CaseTable& top) {
  NetworkReader reader(top);
  for (const CaseTable& table : top.tables("detector")) reader.add(table);
  return std::move(reader).finish();
}

}  // namespace knell::io
