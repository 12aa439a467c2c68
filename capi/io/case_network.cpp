#include "capi/io/case_network.hpp"

#include <algorithm>
#include <filesystem>

#include "capi/io/case.hpp"
#include "capi/io/strain_file.hpp"

namespace knell::io {

using capi::length_of;
using capi::require;

namespace {

/// Indexed by KNELL_WINDOW_*.
constexpr std::array<std::string_view, 2> kWindowNames = {"tukey", "none"};

knell_network_options read_options(const CaseTable& source, const CaseTable& data) {
  data.allow({"duration", "minimum_frequency", "maximum_frequency", "window", "roll_off"});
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

NoiseFile read_noise(const CaseTable& table, const std::string& default_curve) {
  require(!table.has("noise") || !(table.has("psd_file") || table.has("asd_file")), table.where(),
          ": give only one of noise, psd_file and asd_file");
  if (std::optional<NoiseFile> own = read_own_noise(table)) return *std::move(own);
  const std::string curve = table.text("noise", default_curve);
  try {
    const detector::NoiseTable noise = built_in_noise(curve);
    return {{noise.frequency_hz.begin(), noise.frequency_hz.end()},
            {noise.psd_per_hz.begin(), noise.psd_per_hz.end()}};
  } catch (const capi::Failure& failure) {
    capi::refuse(table.where("noise"), ": ", failure.what(),
                 ". For a file of your own, use psd_file or asd_file");
  }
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

    const NoiseFile noise = read_noise(table, default_curve);
    for (size_t i = 0; i < names.size(); ++i) {
      add_interferometer(table, names[i], table.locate(files[i]), noise.table());
    }
  }

  Network finish() && { return *std::move(network_); }

 private:
  void add_interferometer(const CaseTable& table, const std::string& name, const std::string& path,
                          detector::NoiseTable noise) {
    const auto is_same = [&](const std::string& other) {
      std::error_code unreadable;
      return std::filesystem::equivalent(path, other, unreadable);
    };
    require(std::ranges::none_of(paths_, is_same), table.where("strain"), ": ", path,
            " is another detector's strain already; expected a file for each");
    paths_.push_back(path);
    const StrainFile file =
        within(table.where("strain"), [&] { return checked(read_strain_file(path)); });
    if (!network_) {
      options_.sample_rate_hz = file.sample_rate_hz;
      top_.table("data").record("sample_rate", file.sample_rate_hz);
      within(top_.where(), [&] { network_.emplace(options_); });
    }
    require(file.sample_rate_hz == options_.sample_rate_hz, table.where("strain"), ": ", path,
            " is sampled at ", file.sample_rate_hz, " Hz; expected the first detector's ",
            options_.sample_rate_hz, " Hz");
    within(table.where(), [&] { network_->add_detector(name, noise); });
    within(table.where("strain") + ": " + path, [&] {
      call(knell_network_set_strain, network_->handle.get(), count_++, file.start.epoch_s,
           file.start.offset_s, file.strain.data(), length_of(file.strain));
    });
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
