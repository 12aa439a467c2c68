// bilby keeps a dataset for each column in the group /posterior. Others keep one dataset with a
// field for each: PESummary at /LABEL/posterior_samples, LALInference a level deeper, and the first
// catalogue of LIGO and Virgo at /LABEL_posterior.

#include "capi/boundary.hpp"
#include "capi/io/hdf5.hpp"
#include "capi/io/posterior_file.hpp"
#include "capi/io/text_cells.hpp"

namespace knell::io {

using capi::require;

namespace {

constexpr int kDeepestGroup = 2;

struct Analysis {
  std::string label;
  std::string path;
};

/// None, unless `path` is a group.
std::vector<std::string> children_of(hid_t file, const std::string& path) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  H5Literate_by_name(file, path.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names,
                     H5P_DEFAULT);
  return names;
}

std::vector<Analysis> find_analyses(hid_t file) {
  std::vector<Analysis> found;
  std::vector<Analysis> groups = {{"posterior_samples", ""}};
  for (int depth = 0; depth <= kDeepestGroup; ++depth) {
    for (const Analysis& group : std::exchange(groups, {})) {
      for (const std::string& name : children_of(file, group.path + "/")) {
        const Analysis child = {name, group.path + "/" + name};
        if (name == "posterior_samples") {
          found.push_back({group.label, child.path});
        } else if (depth == 0 && name.ends_with("posterior")) {
          // Clang 22 at -O1 loses a push_back(child) here, by merging it with the one below.
          found.push_back({name, child.path});
        } else if (depth == 0 || name.starts_with("lalinference")) {
          groups.push_back(child);
        }
      }
    }
  }
  return found;
}

/// A dataset's numbers, or those of one of its fields.
std::vector<double> read_column(hid_t dataset, const std::string& name, bool is_field) {
  const Hdf5Id space(H5Dget_space(dataset));
  const hssize_t count = H5Sget_simple_extent_npoints(*space);
  require_row_count(std::max<hssize_t>(count, 0));
  const Hdf5Id type = double_type(is_field ? name.c_str() : nullptr);
  std::vector<double> values(count);
  require(H5Dread(dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0,
          "cannot read real numbers from the column ", excerpt(name));
  return values;
}

std::vector<std::string> fields_of(hid_t dataset) {
  const Hdf5Id type(H5Dget_type(dataset));
  std::vector<std::string> names;
  for (int k = 0; k < H5Tget_nmembers(*type); ++k) {
    const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(*type, k),
                                                        H5free_memory);
    if (name) names.emplace_back(name.get());
  }
  return names;
}

}  // namespace

PosteriorColumns read_posterior_hdf5(const std::string& path, const PosteriorQuery& query) {
  const Hdf5Scope scope;
  const Hdf5Id file = open_hdf5(path);
  require(file.ok(), "it ", kCannotOpenHdf5);
  const std::vector<Analysis> analyses = find_analyses(*file);
  std::vector<std::string> labels(analyses.size());
  std::ranges::transform(analyses, labels.begin(), &Analysis::label);
  const std::string& place = analyses[query.choose(labels)].path;

  PosteriorColumns columns;
  const Hdf5Id table(H5Dopen2(*file, place.c_str(), H5P_DEFAULT));
  for (const std::string& name : table.ok() ? fields_of(*table) : children_of(*file, place)) {
    if (!query.wants(name)) continue;
    const Hdf5Id own(H5Dopen2(*file, capi::concat(place, "/", name).c_str(), H5P_DEFAULT));
    columns[plain_heading(name)] = read_column(table.ok() ? *table : *own, name, table.ok());
  }
  return columns;
}

}  // namespace knell::io
