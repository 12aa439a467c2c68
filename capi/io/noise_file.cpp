#include "capi/io/noise_file.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "capi/io/input_file.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {
namespace {

/// Ground detectors have ASDs above 1e-26, and PSDs below 1e-36 over most of their range.
constexpr double kBetweenKinds = 1e-31;

bool is_usable(double density) { return density > 0 && std::isfinite(density); }

absl::Status check_kind(const std::string& path, std::vector<double> densities, NoiseKind kind) {
  const auto middle = densities.begin() + std::ssize(densities) / 2;
  std::nth_element(densities.begin(), middle, densities.end());
  const bool is_asd = *middle > kBetweenKinds;
  if (is_asd == (kind == NoiseKind::kAsd)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s: was given as %s, but its values, around %.2g, are those of %s; give it as that", path,
      is_asd ? "a PSD" : "an ASD", *middle, is_asd ? "an ASD" : "a PSD"));
}

/// From rows of frequency and density, which stays of the file's kind.
absl::StatusOr<NoiseFile> usable_rows(const TextTable& table, Rows<const double> rows) {
  // Programs write 0 or infinity at the frequencies that they leave out.
  size_t first = 0;
  size_t end = rows.count();
  while (first < end && !is_usable(rows[first][1])) ++first;
  while (first < end && !is_usable(rows[end - 1][1])) --end;
  if (end - first < 2) {
    return table.error_at(0, "expected two or more rows with a positive density");
  }

  NoiseFile file;
  for (size_t row = first; row < end; ++row) {
    const double frequency_hz = rows[row][0];
    const bool rising = row == first ? frequency_hz >= 0 : frequency_hz > rows[row - 1][0];
    if (!rising || std::isinf(frequency_hz)) {
      return table.error_at(
          row, absl::StrFormat("found the frequency %g, expected frequencies in Hz that increase",
                               frequency_hz));
    }
    if (!is_usable(rows[row][1])) {
      return table.error_at(
          row, absl::StrFormat("found the density %g, expected a positive number", rows[row][1]));
    }
    file.frequency_hz.push_back(frequency_hz);
    file.psd_per_hz.push_back(rows[row][1]);
  }
  return file;
}

}  // namespace

absl::StatusOr<NoiseFile> read_noise_file(const std::string& path, NoiseKind kind) {
  const absl::StatusOr<TextTable> table = TextTable::read(path);
  if (!table.ok()) return table.status();
  const absl::StatusOr<std::vector<size_t>> columns = table->columns_of(
      {{"frequency", "frequency_hz", "freq", "f"}, {kind == NoiseKind::kPsd ? "psd" : "asd"}});
  if (!columns.ok()) return columns.status();
  const absl::StatusOr<std::vector<double>> values =
      table->numbers(*columns, TextTable::Accept::kAny);
  if (!values.ok()) return values.status();

  absl::StatusOr<NoiseFile> file = usable_rows(*table, {values->data(), table->row_count(), 2});
  if (!file.ok()) return file;
  if (absl::Status status = check_kind(path, file->psd_per_hz, kind); !status.ok()) return status;
  if (kind == NoiseKind::kPsd) return file;
  for (double& density : file->psd_per_hz) {
    if (!is_usable(density * density)) {
      return file_fault(
          path, absl::StrFormat("the ASD %g is too large or too small to be squared", density));
    }
    density *= density;
  }
  return file;
}

}  // namespace knell::io
