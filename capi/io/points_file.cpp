#include "capi/io/points_file.hpp"

#include "capi/io/text_table.hpp"

namespace knell::io {
namespace {

struct StatedColumns {
  std::vector<size_t> places;  ///< Among the case's parameters.
  std::vector<double> values;
  size_t row_count = 0;
};

/// The file's text, which may be as large as its numbers, is freed on return.
StatedColumns read_stated_columns(const Case& analysis, const std::string& path) {
  const TextTable table = checked(TextTable::read(path));
  StatedColumns stated;
  std::vector<std::string> names;
  for (size_t k = 0; k < analysis.parameters.size(); ++k) {
    const Parameter& parameter = analysis.parameters[k];
    if (parameter.fixed() && !table.find_column({parameter.name})) continue;
    names.push_back(parameter.name);
    stated.places.push_back(k);
  }
  stated.values = checked(table.named_numbers(names));
  stated.row_count = table.row_count();
  return stated;
}

}  // namespace

knell_table read_points(const Case& analysis, const std::string& path) {
  const size_t dimension = analysis.parameters.size();
  StatedColumns stated = read_stated_columns(analysis, path);
  if (stated.places.size() == dimension) return {std::move(stated.values), dimension};

  knell_table points = {std::vector<double>(stated.row_count * dimension), dimension};
  const Rows<const double> rows(stated.values.data(), stated.row_count, stated.places.size());
  for (size_t row = 0; row < rows.count(); ++row) {
    double* const point = &points.values[row * dimension];
    for (size_t k = 0; k < dimension; ++k) point[k] = analysis.parameters[k].prior.minimum;
    for (size_t k = 0; k < rows.width(); ++k) point[stated.places[k]] = rows[row][k];
  }
  return points;
}

}  // namespace knell::io
