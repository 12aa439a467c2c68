#include "capi/io/core_run.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <filesystem>

#include "capi/io/hdf5.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/text_cells.hpp"

namespace knell::io {
namespace {

constexpr std::string_view kModePrefix = "Rh_l2_m2_r";
constexpr hsize_t kMaxRows = 1 << 22;
constexpr size_t kMaxMetadataBytes = 1 << 20;

struct Choice {
  std::string name;
  double rank = -1;
};

/// An H5Literate callback. Extrapolation to infinity is noisy, so it ranks below any radius.
herr_t prefer_largest_radius(hid_t, const char* link, const H5L_info_t*, void* best) {
  std::string_view name = link;
  if (!name.starts_with(kModePrefix)) return 0;
  name.remove_prefix(kModePrefix.size());
  const double radius = parse_number(name.substr(0, name.rfind(".txt"))).value_or(0);
  const double rank = std::isfinite(radius) ? radius : 0;
  if (auto* choice = static_cast<Choice*>(best); rank > choice->rank) *choice = {link, rank};
  return 0;
}

}  // namespace

absl::StatusOr<std::vector<double>> read_core_mode(const std::string& path) {
  const Hdf5Scope scope;
  const Hdf5Id file = open_hdf5(path);
  if (!file.ok()) return file_fault(path, kCannotOpenHdf5);
  const Hdf5Id group(H5Gopen2(*file, "rh_22", H5P_DEFAULT));
  Choice choice;
  H5Literate(*group, H5_INDEX_NAME, H5_ITER_INC, nullptr, prefer_largest_radius, &choice);
  if (choice.name.empty()) {
    return file_fault(path, "has no dataset /rh_22/Rh_l2_m2_r*, as CoRe's files have");
  }

  const Hdf5Id dataset(H5Dopen2(*group, choice.name.c_str(), H5P_DEFAULT));
  const auto [row_count, width] = table_shape(*dataset).value_or(Hdf5Shape{});
  if (row_count > kMaxRows || width < 3) {
    return file_fault(
        path,
        absl::StrFormat("expected %s to be a table of three or more columns and at most %d rows",
                        excerpt(choice.name), kMaxRows));
  }
  std::vector<double> values(3 * row_count);
  if (!read_block(*dataset, {0, 0}, {row_count, 3}, H5T_NATIVE_DOUBLE, values.data())) {
    return file_fault(path, "cannot read numbers from " + excerpt(choice.name));
  }
  const auto bad = std::ranges::find_if_not(values, [](double x) { return std::isfinite(x); });
  if (bad != values.end()) {
    return file_fault(path,
                      absl::StrFormat("found %g in row %d of %s, expected a finite number", *bad,
                                      (bad - values.begin()) / 3 + 1, excerpt(choice.name)));
  }
  return values;
}

std::optional<double> find_setting(Span<const std::string_view> lines, std::string_view key) {
  for (const std::string_view line : lines) {
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos || trimmed(line.substr(0, equals)) != key) continue;
    const std::optional<double> value = parse_number(trimmed(line.substr(equals + 1)));
    if (value && *value > 0 && std::isfinite(*value)) return value;
  }
  return std::nullopt;
}

absl::StatusOr<WaveformMetadata> read_core_metadata(const std::string& waveform_path) {
  const auto path = std::filesystem::path(waveform_path).replace_filename("metadata.txt");
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return WaveformMetadata{};
  absl::StatusOr<std::string> text = read_text(path, kMaxMetadataBytes);
  if (!text.ok()) return text.status();
  absl::AsciiStrToLower(&*text);
  std::vector<std::string_view> settings;
  Lines lines(*text);
  while (const auto line = lines.next_uncommented()) {
    settings.push_back(line->substr(0, line->find('#')));
  }
  return WaveformMetadata{.total_mass_msun = find_setting(settings, "id_mass"),
                          .mass_1_msun = find_setting(settings, "id_mass_stara"),
                          .mass_2_msun = find_setting(settings, "id_mass_starb"),
                          .lambda_tilde = find_setting(settings, "id_lambda")};
}

}  // namespace knell::io
