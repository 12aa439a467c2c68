#include "capi/io/strain_file.hpp"

#include "capi/io/sample_grid.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {

absl::StatusOr<StrainFile> read_strain_file(const std::string& path) {
  const absl::StatusOr<TextTable> table = TextTable::read(path);
  if (!table.ok()) return table.status();
  const absl::StatusOr<std::vector<size_t>> columns =
      table->columns_of({{"time", "gps_time", "gpstime", "gps", "times", "t"}, {"strain", "h"}});
  if (!columns.ok()) return columns.status();

  const absl::StatusOr<std::vector<detector::GpsTime>> times = table->times(columns->front());
  if (!times.ok()) return times.status();
  const absl::StatusOr<SampleGrid> grid =
      fit_grid(*times, [&](size_t row, std::string_view why) { return table->error_at(row, why); });
  if (!grid.ok()) return grid.status();
  absl::StatusOr<std::vector<double>> strain = table->numbers({columns->back()});
  if (!strain.ok()) return strain.status();
  return StrainFile{grid->start, grid->sample_rate_hz, *std::move(strain)};
}

}  // namespace knell::io
