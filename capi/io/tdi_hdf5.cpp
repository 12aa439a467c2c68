#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>

#include "capi/io/hdf5.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/tdi_source.hpp"

namespace knell::io {
namespace {

/// Where one of t, X, Y and Z is kept.
struct Column {
  const char* dataset;
  const char* field = nullptr;  ///< Of a compound type.
  hsize_t index = 0;            ///< Along the second axis,
  hsize_t width = 1;            ///< which is this long.
};

struct Layout {
  std::array<Column, 4> columns;
  int tdi_generation;
  double sign;  ///< Of its channels, against ours.
};

constexpr const char* kSangria = "/obs/tdi";
constexpr const char* kRadler = "/H5LISA/PreProcess/TDIdata";

constexpr std::array<Layout, 3> kLayouts = {{
    {{{{kSangria, "t"}, {kSangria, "X"}, {kSangria, "Y"}, {kSangria, "Z"}}}, 1, 1},
    {{{{kRadler, nullptr, 0, 4},
       {kRadler, nullptr, 1, 4},
       {kRadler, nullptr, 2, 4},
       {kRadler, nullptr, 3, 4}}},
     1,
     1},
    {{{{"/time"}, {"/XYZ/X2"}, {"/XYZ/Y2"}, {"/XYZ/Z2"}}}, 2, -1},
}};

Hdf5Id open_dataset(hid_t file, const Column& column) {
  return Hdf5Id(H5Dopen2(file, column.dataset, H5P_DEFAULT));
}

/// The column's length, or 0 if it is missing or of another shape.
size_t length_of(hid_t file, const Column& column) {
  const Hdf5Id dataset = open_dataset(file, column);
  const std::optional<Hdf5Shape> shape = table_shape(*dataset);
  if (!shape || (column.field != nullptr && !has_field(*dataset, column.field))) return 0;
  const auto [row_count, width] = *shape;
  return width == column.width ? row_count : 0;
}

std::string describe(const Column& column) {
  return absl::StrFormat("%s%s%s", column.dataset,
                         column.field != nullptr ? " with the field " : "",
                         column.field != nullptr ? column.field : "");
}

class Hdf5Source final : public TdiSource {
 public:
  explicit Hdf5Source(const std::string& path) : path_(path), file_(open_hdf5(path)) {}

  absl::Status find_layout() {
    if (!file_.ok()) return file_fault(path_, kCannotOpenHdf5);
    const auto layout = std::ranges::find_if(kLayouts, [&](const Layout& candidate) {
      return open_dataset(*file_, candidate.columns[1]).ok();
    });
    if (layout == kLayouts.end()) {
      return file_fault(path_, absl::StrFormat("found no TDI data; expected %s (LDC Sangria), %s "
                                               "(LDC Radler), or /time and /XYZ/X2, Y2 "
                                               "and Z2 (Taiji Data Challenge II)",
                                               kSangria, kRadler));
    }
    layout_ = *layout;
    tdi_generation = layout_.tdi_generation;
    row_count = length_of(*file_, layout_.columns[0]);
    for (const Column& column : layout_.columns) {
      if (row_count > 0 && length_of(*file_, column) == row_count) continue;
      return file_fault(path_,
                        absl::StrFormat("expected %s, in %d column(s) with a row for each time",
                                        describe(column), column.width));
    }
    return absl::OkStatus();
  }

  [[nodiscard]] absl::StatusOr<std::vector<double>> read(size_t column, size_t first,
                                                         size_t count) const override {
    const Column& place = layout_.columns[column];
    std::vector<double> values(count);
    if (!read_block(*open_dataset(*file_, place), {first, place.index}, {count, 1},
                    *double_type(place.field), values.data())) {
      return file_fault(path_, "cannot read real numbers from " + describe(place));
    }
    if (column > 0) {
      for (double& value : values) value *= layout_.sign;
    }
    return values;
  }

  [[nodiscard]] absl::Status error_at(size_t row, std::string_view message) const override {
    return file_fault(
        path_, absl::StrFormat("at index %d of %s: %s", row, layout_.columns[0].dataset, message));
  }

 private:
  Hdf5Scope scope_;
  std::string path_;
  Hdf5Id file_;
  Layout layout_{};
};

}  // namespace

absl::StatusOr<std::unique_ptr<TdiSource>> open_tdi_hdf5(const std::string& path) {
  auto source = std::make_unique<Hdf5Source>(path);
  if (absl::Status status = source->find_layout(); !status.ok()) return status;
  return source;
}

}  // namespace knell::io
