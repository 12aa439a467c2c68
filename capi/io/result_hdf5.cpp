#include "capi/io/result_hdf5.hpp"

#include <nlohmann/json.hpp>

#include "capi/io/hdf5.hpp"

namespace knell::io {
namespace {

constexpr size_t kImageIncrement = 1 << 22;

void check_hdf5(bool ok) {
  if (!ok) throw capi::Failure(KNELL_SYSTEM_ERROR, "HDF5 could not make the result");
}

Hdf5Id timeless(hid_t property_class) {
  Hdf5Id properties(H5Pcreate(property_class));
  check_hdf5(H5Pset_obj_track_times(*properties, false) >= 0);
  return properties;
}

Hdf5Id add_group(hid_t parent, const std::string& name) {
  return Hdf5Id(
      H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, *timeless(H5P_GROUP_CREATE), H5P_DEFAULT));
}

/// With no count, a scalar.
void add_dataset(hid_t parent, const std::string& name, hid_t type, const void* data,
                 std::optional<hsize_t> count = {}) {
  const Hdf5Id space(count ? H5Screate_simple(1, &*count, nullptr) : H5Screate(H5S_SCALAR));
  const Hdf5Id dataset(H5Dcreate2(parent, name.c_str(), type, *space, H5P_DEFAULT,
                                  *timeless(H5P_DATASET_CREATE), H5P_DEFAULT));
  check_hdf5(dataset.ok());
  if (count != 0) check_hdf5(H5Dwrite(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0);
}

Hdf5Id text_type() {
  Hdf5Id type(H5Tcopy(H5T_C_S1));
  check_hdf5(H5Tset_size(*type, H5T_VARIABLE) >= 0 && H5Tset_cset(*type, H5T_CSET_UTF8) >= 0);
  return type;
}

/// As h5py stores a bool.
Hdf5Id truth_type() {
  Hdf5Id type(H5Tenum_create(H5T_NATIVE_INT8));
  const std::int8_t no = 0;
  const std::int8_t yes = 1;
  check_hdf5(H5Tenum_insert(*type, "FALSE", &no) >= 0 && H5Tenum_insert(*type, "TRUE", &yes) >= 0);
  return type;
}

const char* c_string(const Json& text) { return text.get_ref<const std::string&>().c_str(); }

void add_scalar(hid_t parent, const std::string& name, const Json& value) {
  const auto add = [&](hid_t type, auto native) { add_dataset(parent, name, type, &native); };
  if (value.is_string()) return add(*text_type(), c_string(value));
  if (value.is_boolean()) return add(*truth_type(), static_cast<std::int8_t>(value.get<bool>()));
  if (value.is_number_unsigned()) return add(H5T_NATIVE_UINT64, value.get<std::uint64_t>());
  if (value.is_number_integer()) return add(H5T_NATIVE_INT64, value.get<std::int64_t>());
  add(H5T_NATIVE_DOUBLE, value.get<double>());
}

void add_list(hid_t parent, const std::string& name, const Json& list) {
  if (list.empty() || list.front().is_number()) {
    const auto numbers = list.get<std::vector<double>>();
    return add_dataset(parent, name, H5T_NATIVE_DOUBLE, numbers.data(), numbers.size());
  }
  std::vector<const char*> texts;
  for (const Json& text : list) texts.push_back(c_string(text));
  add_dataset(parent, name, *text_type(), texts.data(), texts.size());
}

/// A list of objects becomes a group whose members are named 0, 1, ...
void add_members(hid_t group, const Json& members) {
  for (const auto& member : members.items()) {
    const Json& value = member.value();
    if (value.is_object() || (value.is_array() && !value.empty() && value.front().is_object())) {
      add_members(*add_group(group, member.key()), value);
    } else if (value.is_array()) {
      add_list(group, member.key(), value);
    } else {
      add_scalar(group, member.key(), value);
    }
  }
}

}  // namespace

std::string hdf5_image(const Json& document, Span<const Column> posterior) {
  const Hdf5Scope scope;
  const Hdf5Id in_memory(H5Pcreate(H5P_FILE_ACCESS));
  check_hdf5(H5Pset_fapl_core(*in_memory, kImageIncrement, false) >= 0);
  // HDF5 first tries to open a file of this name, and no file is named with a final slash.
  const Hdf5Id file(
      H5Fcreate("knell result/", H5F_ACC_TRUNC, *timeless(H5P_FILE_CREATE), *in_memory));
  add_members(*file, document);
  const Hdf5Id group = add_group(*file, "posterior");
  for (const Column& column : posterior) {
    add_dataset(*group, column.name, H5T_NATIVE_DOUBLE, column.draws.data(), column.draws.size());
  }
  check_hdf5(H5Fflush(*file, H5F_SCOPE_GLOBAL) >= 0);
  const ssize_t size = H5Fget_file_image(*file, nullptr, 0);
  check_hdf5(size > 0);
  std::string image(size, '\0');
  check_hdf5(H5Fget_file_image(*file, image.data(), image.size()) == size);
  return image;
}

}  // namespace knell::io
