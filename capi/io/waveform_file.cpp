#include "capi/io/waveform_file.hpp"

#include <absl/strings/str_format.h>

#include <cmath>
#include <filesystem>

#include "capi/io/core_run.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/sample_grid.hpp"
#include "capi/io/text_table.hpp"
#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/spline.hpp"

namespace knell::io {
namespace {

using enum WaveformFormat;
using data::kSolarMassS;
using math::square;

constexpr double kSolarMassMpc = data::kSolarMassM / data::kMegaparsecM;

/// Even black holes, the loudest mergers, stay below 0.4.
constexpr double kLargestModeAmplitude = 1;

std::string file_name(const std::string& path) { return std::filesystem::path(path).filename(); }

/// Seven columns with no header are told apart by their content: CoRe's fifth is the modulus of its
/// second and third, and a quadrupole has nearly no trace.
absl::StatusOr<WaveformFormat> detect_seven_columns(const TextTable& table) {
  const absl::StatusOr<std::vector<double>> values = table.numbers({1, 2, 4, 6});
  if (!values.ok()) return values.status();
  double size = 0, modulus_error = 0, trace = 0;
  const Rows<const double> rows(values->data(), table.row_count(), 4);
  for (size_t i = 0; i < rows.count(); ++i) {
    const Span<const double> row = rows[i];
    size += std::abs(row[0]);
    modulus_error += std::abs(std::sqrt(square(row[0]) + square(row[1])) - row[2]);
    trace += std::abs(row[0] + row[2] + row[3]);
  }
  if (modulus_error < 0.01 * size) return kCoreText;
  if (trace < 0.2 * size) return kQuadrupole;
  return table.error_at(
      0, "seven columns may be a 'quadrupole' or a 'core-text' table; state the format");
}

absl::StatusOr<WaveformFormat> detect_format(const std::string& path, const TextTable& table) {
  const auto names_core_time = [](std::string_view line) { return line.starts_with("u/M"); };
  if (std::ranges::any_of(table.preamble(), names_core_time) ||
      file_name(path).starts_with("Rh_")) {
    return kCoreText;
  }
  if (table.column_count() == 7) return detect_seven_columns(table);
  return kPolarisations;
}

/// From rows that start with a time, which must increase. `strain` gives a row's h+ + i hx.
template <class Strain>
absl::StatusOr<WaveformFile> read_rows(const TextTable& table, Span<const size_t> columns,
                                       double time_unit_s, Strain strain) {
  const absl::StatusOr<std::vector<double>> values = table.numbers(columns);
  if (!values.ok()) return values.status();
  const Rows<const double> rows(values->data(), table.row_count(), columns.size());
  WaveformFile file;
  for (size_t i = 0; i < rows.count(); ++i) {
    if (i > 0 && rows[i][0] <= rows[i - 1][0]) {
      return table.error_at(
          i, absl::StrFormat("found the time %.12g after %.12g, expected times that increase",
                             rows[i][0], rows[i - 1][0]));
    }
    file.time_s.push_back(time_unit_s * rows[i][0]);
    file.strain.push_back(strain(rows[i]));
  }
  return file;
}

/// Even times that were rounded to a microsecond would shake a kilohertz phase by 0.01 rad.
void undo_rounding(std::vector<double>& time_s) {
  std::vector<detector::GpsTime> times;
  for (const double seconds : time_s) {
    const double microseconds = 1e6 * seconds;
    const double resolution = std::max(1e-6, 4e-16 * std::abs(microseconds));
    if (std::abs(seconds) > detector::GpsTime::kLimitSeconds ||
        std::abs(microseconds - std::round(microseconds)) > resolution) {
      return;
    }
    times.push_back(detector::GpsTime::from_seconds(seconds));
  }
  const absl::StatusOr<SampleGrid> grid = fit_grid(
      times, [](size_t, std::string_view why) { return file_fault("", std::string(why)); });
  for (size_t i = 0; grid.ok() && i < time_s.size(); ++i) {
    time_s[i] = (grid->start + static_cast<double>(i) / grid->sample_rate_hz).seconds();
  }
}

absl::StatusOr<WaveformFile> read_polarisations(const TextTable& table) {
  const absl::StatusOr<std::vector<size_t>> columns =
      table.columns_of({{"time", "t"},
                        {"h_plus", "hplus", "hp", "h+", "plus"},
                        {"h_cross", "hcross", "hc", "hx", "cross"}});
  if (!columns.ok()) return columns.status();
  absl::StatusOr<WaveformFile> file =
      read_rows(table, *columns, 1, [](Span<const double> row) { return Complex(row[1], row[2]); });
  if (!file.ok()) return file;
  undo_rounding(file->time_s);
  file->why_no_distance = "a table of h+ and hx does not state its distance";
  return file;
}

// Face-on, h+ = (Ixx - Iyy) / D and hx = 2 Ixy / D.
absl::StatusOr<WaveformFile> read_quadrupole(const TextTable& table) {
  if (table.column_count() != 7) {
    return table.error_at(0, absl::StrFormat("found %d columns, expected t Ixx Ixy Ixz Iyy Iyz Izz",
                                             table.column_count()));
  }
  absl::StatusOr<WaveformFile> file = read_rows(
      table, {0, 1, 2, 4}, kSolarMassS,
      [](Span<const double> row) { return kSolarMassMpc * Complex(row[1] - row[3], 2 * row[2]); });
  if (file.ok()) file->distance_mpc = 1;
  return file;
}

/// From rows of u/M, Re rh/M and Im rh/M. Face-on, h+ - i hx = (M / D) (rh / M) sqrt(5 / (4 pi)).
absl::StatusOr<WaveformFile> from_core_mode(const std::string& path,
                                            const absl::StatusOr<std::vector<double>>& values,
                                            std::optional<double> total_mass_msun) {
  if (!values.ok()) return values.status();
  const absl::StatusOr<WaveformMetadata> metadata = read_core_metadata(path);
  if (!metadata.ok()) return metadata.status();
  if (!total_mass_msun) total_mass_msun = metadata->total_mass_msun;
  if (!total_mass_msun) {
    return file_fault(path,
                      "a CoRe waveform needs the binary's total mass; give it, or put the run's "
                      "metadata.txt, with id_mass, beside the file");
  }
  WaveformFile file;
  file.metadata = *metadata;
  file.metadata.total_mass_msun = total_mass_msun;
  const double scale = *total_mass_msun * kSolarMassMpc * std::sqrt(5 / (4 * math::kPi));
  const Rows<const double> rows(values->data(), values->size() / 3, 3);
  for (size_t i = 0; i < rows.count(); ++i) {
    const double time_s = *total_mass_msun * kSolarMassS * rows[i][0];
    // A run that was restarted from a checkpoint repeats some times.
    if (i > 0 && time_s <= file.time_s.back()) {
      if (i + 1 < rows.count() || time_s == file.time_s.back()) continue;
      return file_fault(path, "the last time is not the latest, expected times that increase");
    }
    file.time_s.push_back(time_s);
    file.strain.push_back(scale * Complex(rows[i][1], -rows[i][2]));
  }
  const Result<size_t> merger = merger_index(file.simulation());
  const Complex h = merger.ok() ? file.strain[*merger] / scale : 0;
  if (const double peak = std::sqrt(std::norm(h)); peak > kLargestModeAmplitude) {
    file.why_no_distance = absl::StrFormat(
        "its rh/M reaches %.3g, which no merger does; it may be too large by the extraction radius",
        peak);
  } else {
    file.distance_mpc = 1;
  }
  return file;
}

absl::StatusOr<WaveformFile> read_core_text(const std::string& path, const TextTable& table,
                                            std::optional<double> total_mass_msun) {
  const std::string name = file_name(path);
  if (name.starts_with("Rpsi4_") || (name.starts_with("Rh_l") && !name.starts_with("Rh_l2_m2"))) {
    return file_fault(path, "expected the strain's 2,2 mode, which CoRe names Rh_l2_m2_r*.txt");
  }
  if (!total_mass_msun) total_mass_msun = find_setting(table.preamble(), "M");
  return from_core_mode(path, table.numbers({0, 1, 2}), total_mass_msun);
}

/// Sets `format` to what was read.
absl::StatusOr<WaveformFile> read_format(const std::string& path, WaveformFormat& format,
                                         std::optional<double> total_mass_msun) {
  if (format == kDetect && is_hdf5_file(path)) format = kCoreHdf5;
  if (format == kCoreHdf5) return from_core_mode(path, read_core_mode(path), total_mass_msun);
  const absl::StatusOr<TextTable> table = TextTable::read(path);
  if (!table.ok()) return table.status();
  if (format == kDetect) {
    const absl::StatusOr<WaveformFormat> detected = detect_format(path, *table);
    if (!detected.ok()) return detected.status();
    format = *detected;
  }
  if (format == kCoreText) return read_core_text(path, *table, total_mass_msun);
  if (total_mass_msun) {
    return file_fault(
        path, absl::StrFormat("a total mass was given, but a '%s' table takes none; if it is "
                              "CoRe's, state the format 'core-text'",
                              kWaveformFormatNames[static_cast<size_t>(format)]));
  }
  return format == kQuadrupole ? read_quadrupole(*table) : read_polarisations(*table);
}

/// The file's own numbers are finite and in order, but a change of units may overflow them.
bool survived_scaling(const WaveformFile& file) {
  for (size_t i = 0; i < file.time_s.size(); ++i) {
    const Complex h = file.strain[i];
    const bool is_in_order = i == 0 || file.time_s[i] > file.time_s[i - 1];
    if (!is_in_order || !std::isfinite(file.time_s[i] + h.real() + h.imag())) return false;
  }
  return true;
}

/// Checks that there is a merger, and makes the binary turn as the model does there.
absl::Status orient(const std::string& path, WaveformFile& file) {
  const Result<size_t> merger = merger_index(file.simulation());
  if (!merger.ok()) {
    return file_fault(
        path, absl::StrFormat("found no merger: h+ + i hx never turns faster than %g Hz; "
                              "expected both polarisations, and times in %s",
                              postmerger::kMinMergerFrequencyHz,
                              file.format == kPolarisations ? "seconds" : "geometric units"));
  }
  if (file.time_s.size() - *merger < math::CubicSpline::kMinKnotCount) {
    return file_fault(path,
                      "the waveform ends at its merger, expected a remnant's signal after it");
  }
  file.mirrored = turning_frequency_hz(file.simulation(), *merger) < 0;
  if (file.mirrored) {
    for (Complex& h : file.strain) h = std::conj(h);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<WaveformFile> read_waveform_file(const std::string& path,
                                                const WaveformOptions& options) {
  if (const std::optional<double> mass = options.total_mass_msun;
      mass && !(*mass > 0 && std::isfinite(*mass))) {
    return file_fault(
        path,
        absl::StrFormat("the total mass is %g, expected a positive number of solar masses", *mass));
  }
  std::filesystem::path source = path;
  if (std::error_code ignored; std::filesystem::is_directory(source, ignored)) source /= "data.h5";
  WaveformFormat format = options.format;
  absl::StatusOr<WaveformFile> file = read_format(source, format, options.total_mass_msun);
  if (!file.ok()) return file;
  file->format = format;
  if (!survived_scaling(*file)) {
    return file_fault(source, "a time, a strain or the mass is too large or too small to convert");
  }
  if (absl::Status status = orient(source, *file); !status.ok()) return status;
  return file;
}

}  // namespace knell::io
