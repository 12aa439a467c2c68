// Fuzzes the readers of users' data. An input's first line is the reader's name, and "hdf5" after
// it if the rest describes a file as in hdf5_writer.hpp. Otherwise the rest is the file.

#include <algorithm>
#include <cmath>
#include <functional>

#include "capi/io/campaign/waveform_list.hpp"
#include "capi/io/catalogue_file.hpp"
#include "capi/io/core_run.hpp"
#include "capi/io/inspiral_file.hpp"
#include "capi/io/noise_file.hpp"
#include "capi/io/strain_file.hpp"
#include "capi/io/tdi_series_file.hpp"
#include "capi/io/tdi_spectrum_file.hpp"
#include "capi/io/waveform_file.hpp"
#include "fuzz/hdf5_writer.hpp"
#include "fuzz/samples.hpp"

namespace knell::fuzz {
namespace {

/// A CoRe waveform's metadata are looked for under this name, so it serves for every file.
constexpr const char* kPath = "out/metadata.txt";
constexpr const char* kWaveformPath = "out/waveform";

/// Whether it was read. A refusal must name the file.
bool is_read(const absl::Status& status) {
  const std::string message(status.message());
  expect(status.ok() || (absl::IsInvalidArgument(status) && message.starts_with("out/")),
         "a refusal names the file: " + message);
  return status.ok();
}

/// For the readers that throw.
bool is_read(absl::FunctionRef<void()> read) {
  knell_error error;
  return succeeded(capi::guard(&error, read), error);
}

bool is_finite(Span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool is_finite(Span<const Complex> values) {
  return is_finite(
      Span<const double>(reinterpret_cast<const double*>(values.data()), 2 * values.size()));
}

bool increases(Span<const double> values) {
  return is_finite(values) &&
         std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

void read_noise() {
  for (const io::NoiseKind kind : {io::NoiseKind::kPsd, io::NoiseKind::kAsd}) {
    const auto file = io::read_noise_file(kPath, kind);
    if (!is_read(file.status())) continue;
    expect(increases(file->frequency_hz) && std::ranges::all_of(file->psd_per_hz, is_positive),
           "a noise curve is positive, at increasing frequencies");
  }
}

void read_strain() {
  const auto file = io::read_strain_file(kPath, {{kMergerS, 0}, 1, 3});
  if (!is_read(file.status())) return;
  expect(is_positive(file->sample_rate_hz) && !file->strain.empty(), "strain has samples");
}

void read_waveform() {
  std::filesystem::rename(kPath, kWaveformPath);
  for (size_t format = 0; format < io::kWaveformFormatNames.size(); ++format) {
    io::WaveformOptions options = {static_cast<io::WaveformFormat>(format)};
    if (options.format >= io::WaveformFormat::kCoreText) options.total_mass_msun = 2.7;
    const auto file = io::read_waveform_file(kWaveformPath, options);
    if (!is_read(file.status())) continue;
    expect(increases(file->time_s) && is_finite(file->strain), "a waveform is finite and in order");
    Doubles waveform(64);
    attempt(knell_postmerger_resample, file->time_s.data(), file->time_s.size(),
            reinterpret_cast<const double*>(file->strain.data()), 2 * file->strain.size(),
            kSampleRateHz, waveform.data(), waveform.size());
  }
}

void read_metadata() {
  const auto metadata = io::read_core_metadata(kWaveformPath);
  if (!is_read(metadata.status())) return;
  expect(is_positive(metadata->total_mass_msun.value_or(1)), "a mass is positive");
}

void read_tdi_series() {
  for (const auto& stretch : {std::optional<io::Stretch>(), std::optional(io::Stretch{20, 40})}) {
    const auto file = io::read_tdi_series_file(kPath, stretch);
    if (!is_read(file.status())) continue;
    expect(is_positive(file->step_s) && std::isfinite(file->start_s), "a series has its times");
    for (const Doubles& channel : file->channels) expect(is_finite(channel), "a series is finite");
  }
}

void read_tdi_spectrum() {
  const auto file = io::read_tdi_spectrum_file(kPath);
  if (!is_read(file.status())) return;
  expect(is_positive(file->duration_s) && file->first_bin > 0, "a spectrum has its bins");
}

void read_catalogue() {
  is_read(io::read_catalogue(kPath, [](Span<const double> binaries) {
    expect(is_finite(binaries) && binaries.size() % KNELL_GALAXY_DIMENSION == 0,
           "binaries are whole and finite");
  }));
}

void read_inspiral() {
  static const Owned<knell_network> network = small_network();
  for (const auto& label : {std::optional<std::string>(), std::optional<std::string>("low")}) {
    io::InspiralFile file;
    if (!is_read([&] { file = io::read_inspiral_file(kPath, label, capi::kNotGiven); })) continue;
    const int64_t peak = KNELL_OSCILLATOR_PEAK;
    try_make<knell_inspiral>(knell_inspiral_create, network.get(), nullptr, &peak, 1,
                             file.draws.data(), file.draws.size());
  }
}

const knell_case* remnant_case() {
  write_sample_files();
  static const auto analysis = make<knell_case>(knell_case_read, "postmerger.toml");
  return analysis.get();
}

void read_points() {
  const auto table = try_make<knell_table>(knell_case_read_points, remnant_case(), kPath);
  if (!table) return;
  const double* points = nullptr;
  int64_t count = 0;
  const auto width = get<int64_t>(knell_table_get, table.get(), &points, &count);
  Doubles values(count);
  attempt(knell_case_evaluate, remnant_case(), points, count * width, values.data(), count,
          nullptr);
}

void read_signal() { try_make<knell_table>(knell_case_read_signal, remnant_case(), kPath); }

void read_index() {
  is_read([] {
    io::StudyInputs inputs("out");
    io::list_waveforms(io::CaseTable::parse("index = 'metadata.txt'", "study"), inputs);
  });
}

constexpr std::array<std::pair<std::string_view, void (*)()>, 11> kReaders = {{
    {"noise", read_noise},
    {"strain", read_strain},
    {"waveform", read_waveform},
    {"metadata", read_metadata},
    {"tdi-series", read_tdi_series},
    {"tdi-spectrum", read_tdi_spectrum},
    {"catalogue", read_catalogue},
    {"inspiral", read_inspiral},
    {"points", read_points},
    {"signal", read_signal},
    {"index", read_index},
}};

/// Long texts are read in parts of 1 MiB, so each of the first form feeds stands for a comment
/// that is most of one.
std::string with_long_comments(std::string_view text) {
  std::string expanded;
  for (int i = 0; i < 4 && text.find('\f') != std::string_view::npos; ++i) {
    const auto [before, after] = cut(text, '\f');
    expanded.append(before).append(700'000, '#');
    text = after;
  }
  return expanded.append(text);
}

void read_input(std::string_view input) {
  const auto [heading, content] = cut(input, '\n');
  const auto [name, form] = cut(heading, ' ');
  for (const auto& [known, read] : kReaders) {
    if (name != known || (name == "index" && !stays_in_folder(content))) continue;
    const InScratchFolder folder;
    if (form == "hdf5") {
      write_hdf5(kPath, content);
    } else {
      write_file(kPath, form == "long" ? with_long_comments(content) : content);
    }
    read();
  }
}

}  // namespace
}  // namespace knell::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  knell::fuzz::read_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
