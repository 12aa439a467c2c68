#include "capi/io/hdf5.hpp"

#include <algorithm>
#include <filesystem>

#include "capi/io/input_file.hpp"

namespace knell::io {

bool is_hdf5_file(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  const Hdf5Scope scope;
  return H5Fis_hdf5(path.c_str()) > 0;
}

Hdf5Id open_hdf5(const std::string& path) {
  return Hdf5Id(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

Hdf5Id double_type(const char* field) {
  if (field == nullptr) return Hdf5Id(H5Tcopy(H5T_NATIVE_DOUBLE));
  Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(double)));
  H5Tinsert(*type, field, 0, H5T_NATIVE_DOUBLE);
  return type;
}

bool has_field(hid_t dataset, const char* field) {
  return H5Tget_member_index(*Hdf5Id(H5Dget_type(dataset)), field) >= 0;
}

std::optional<Hdf5Shape> table_shape(hid_t dataset) {
  const Hdf5Id space(H5Dget_space(dataset));
  const int rank = H5Sget_simple_extent_ndims(*space);
  if (rank != 1 && rank != 2) return std::nullopt;
  Hdf5Shape shape = {0, 1};
  H5Sget_simple_extent_dims(*space, shape.data(), nullptr);
  return shape;
}

bool read_block(hid_t dataset, Hdf5Shape start, Hdf5Shape shape, hid_t type, void* values) {
  const Hdf5Id in_file(H5Dget_space(dataset));
  const int rank = H5Sget_simple_extent_ndims(*in_file);
  if (rank != 1 && rank != 2) return false;
  const Hdf5Id in_memory(H5Screate_simple(rank, shape.data(), nullptr));
  const herr_t selected =
      H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
  // HDF5 would clear a megabyte for each of the single times that a bisection reads.
  const Hdf5Id transfer(H5Pcreate(H5P_DATASET_XFER));
  if (shape == Hdf5Shape{1, 1}) {
    const size_t stored_bytes = H5Tget_size(*Hdf5Id(H5Dget_type(dataset)));
    H5Pset_buffer(*transfer, std::max(stored_bytes, H5Tget_size(type)), nullptr, nullptr);
  }
  return selected >= 0 && H5Dread(dataset, type, *in_memory, *in_file, *transfer, values) >= 0;
}

}  // namespace knell::io
