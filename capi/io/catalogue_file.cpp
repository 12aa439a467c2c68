#include "capi/io/catalogue_file.hpp"

#include <absl/strings/str_format.h>

#include "capi/galactic_binary.hpp"
#include "capi/io/hdf5.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/text_cells.hpp"
#include "capi/io/text_parts.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {
namespace {

using galaxy::kColumnCount;
using galaxy::kColumnNames;

constexpr hsize_t kHdf5PartRows = 1 << 16;

/// The detached, interacting and verification binaries of LDC Sangria.
constexpr std::array<const char*, 3> kDatasets = {"/sky/dgb/cat", "/sky/igb/cat", "/sky/vgb/cat"};

/// Headings that stand for the LDC's own.
constexpr std::array<std::pair<galaxy::Column, std::string_view>, 5> kOtherHeadings = {
    {{galaxy::kFrequencyDerivative, "frequency_derivative"},
     {galaxy::kLatitude, "ecliptic_latitude"},
     {galaxy::kLongitude, "ecliptic_longitude"},
     {galaxy::kPolarisation, "polarisation"},
     {galaxy::kInitialPhase, "initial_phase"}}};

/// `error_at(row, message)` says where a row is in the file.
absl::Status check_binaries(Span<const double> values,
                            absl::FunctionRef<absl::Status(size_t, const std::string&)> error_at) {
  const Rows<const double> binaries(values.data(), values.size() / kColumnCount, kColumnCount);
  for (size_t row = 0; row < binaries.count(); ++row) {
    if (const auto fault = capi::fault_of_binary(binaries[row])) return error_at(row, *fault);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> binaries_in(const TextTable& table) {
  std::vector<std::string> headings(kColumnNames.begin(), kColumnNames.end());
  for (const auto& [column, heading] : kOtherHeadings) {
    if (table.find_column({heading})) headings[column] = heading;
  }
  absl::StatusOr<std::vector<double>> values = table.named_numbers(headings);
  if (!values.ok()) return values;
  absl::Status status = check_binaries(
      *values, [&](size_t row, const std::string& fault) { return table.error_at(row, fault); });
  if (!status.ok()) return status;
  return values;
}

// Each later part is read under the header and first row of the first, which fix its format.
absl::Status read_text_catalogue(const std::string& path, UseBinaries use) {
  TextParts parts(path);
  std::string head;
  size_t lines_left_out = 0;
  do {
    const absl::StatusOr<std::string> part = parts.next();
    if (!part.ok()) return part.status();
    const absl::StatusOr<TextTable> table = TextTable::parse(head + *part, path, lines_left_out);
    if (!table.ok()) return table.status();
    const absl::StatusOr<std::vector<double>> values = binaries_in(*table);
    if (!values.ok()) return values.status();
    use(Span<const double>(*values).subspan(head.empty() ? 0 : size_t{kColumnCount}));

    std::string_view left_out = *part;
    if (head.empty()) {
      head = table->text_to_first_row();
      left_out.remove_prefix(head.size());
    }
    lines_left_out += count_line_ends(left_out, Lines(head).terminator());
  } while (!parts.at_end());
  return absl::OkStatus();
}

/// Reads a compound dataset of shape (N) or (N, 1), and returns N.
absl::StatusOr<hsize_t> read_dataset(hid_t dataset, const std::string& where, UseBinaries use) {
  const auto [row_count, width] = table_shape(dataset).value_or(Hdf5Shape{});
  if (width != 1) return file_fault(where, "expected a row for each binary");

  const Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(galaxy::Binary)));
  for (size_t k = 0; k < kColumnCount; ++k) {
    const std::string field(kColumnNames[k]);
    if (!has_field(dataset, field.c_str())) return file_fault(where, "it has no field " + field);
    H5Tinsert(*type, field.c_str(), k * sizeof(double), H5T_NATIVE_DOUBLE);
  }

  for (hsize_t first = 0; first < row_count; first += kHdf5PartRows) {
    const hsize_t count = std::min(kHdf5PartRows, row_count - first);
    std::vector<double> values(count * kColumnCount);
    if (!read_block(dataset, {first, 0}, {count, 1}, *type, values.data())) {
      return file_fault(where, "cannot read real numbers from it");
    }
    absl::Status status = check_binaries(values, [&](size_t row, const std::string& fault) {
      return file_fault(where, absl::StrFormat("at index %d, %s", first + row, fault));
    });
    if (!status.ok()) return status;
    use(values);
  }
  return row_count;
}

absl::Status read_hdf5_catalogue(const std::string& path, UseBinaries use) {
  const Hdf5Scope scope;
  const Hdf5Id file = open_hdf5(path);
  if (!file.ok()) return file_fault(path, kCannotOpenHdf5);
  hsize_t total = 0;
  for (const char* name : kDatasets) {
    if (H5Lexists(*file, name, H5P_DEFAULT) <= 0) continue;
    const Hdf5Id dataset(H5Dopen2(*file, name, H5P_DEFAULT));
    const absl::StatusOr<hsize_t> count = read_dataset(*dataset, path + ": " + name, use);
    if (!count.ok()) return count.status();
    total += *count;
  }
  if (total > 0) return absl::OkStatus();
  return file_fault(path, absl::StrFormat("found no Galactic binaries; expected %s, %s or %s",
                                          kDatasets[0], kDatasets[1], kDatasets[2]));
}

}  // namespace

absl::Status read_catalogue(const std::string& path, UseBinaries use) {
  return is_hdf5_file(path) ? read_hdf5_catalogue(path, use) : read_text_catalogue(path, use);
}

}  // namespace knell::io
