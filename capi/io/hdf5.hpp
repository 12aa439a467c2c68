#pragma once

#include <hdf5.h>

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace knell::io {

/// Make one before any HDF5 call or Hdf5Id. While it lives HDF5 prints nothing, and our other
/// threads wait, as most builds of HDF5 require. The host's error handler is then put back.
class Hdf5Scope {
 public:
  Hdf5Scope() : lock_(mutex()) {
    H5Eget_auto2(H5E_DEFAULT, &handler_, &handler_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Hdf5Scope() { H5Eset_auto2(H5E_DEFAULT, handler_, handler_data_); }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex instance;
    return instance;
  }

  std::lock_guard<std::recursive_mutex> lock_;
  H5E_auto2_t handler_ = nullptr;
  void* handler_data_ = nullptr;
};

/// Owns what an H5*open or H5*create call returned, of any kind. HDF5 fails cleanly when given a
/// failed id, so a chain of calls needs one check, at its end.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Hdf5Id() {
    if (ok()) H5Idec_ref(id_);
  }

  [[nodiscard]] bool ok() const { return id_ >= 0; }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// For reading. If that fails, kCannotOpenHdf5 says why it may have.
Hdf5Id open_hdf5(const std::string& path);
inline constexpr const char* kCannotOpenHdf5 =
    "cannot be opened as HDF5; it may be cut short, or in use";

/// The type that reads doubles: a dataset's own numbers for null, or else one of its fields.
Hdf5Id double_type(const char* field);
/// HDF5 would leave a field that the file lacks unread, with no error.
bool has_field(hid_t dataset, const char* field);

/// Rows and columns. A dataset with one axis has one column.
using Hdf5Shape = std::array<hsize_t, 2>;
/// Nothing unless the dataset has one axis or two.
std::optional<Hdf5Shape> table_shape(hid_t dataset);
/// Reads a part of such a dataset, row after row. False if it cannot.
bool read_block(hid_t dataset, Hdf5Shape start, Hdf5Shape shape, hid_t type, void* values);

}  // namespace knell::io
