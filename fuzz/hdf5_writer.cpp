#include "fuzz/hdf5_writer.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "capi/io/hdf5.hpp"
#include "fuzz/support.hpp"
#include "lib/base/span.hpp"

namespace knell::fuzz {
namespace {

using io::Hdf5Id;
using Words = Span<const std::string_view>;

constexpr size_t kMaxWrittenCells = 1 << 15;
constexpr size_t kMaxFields = 16;
constexpr size_t kMaxRank = 3;
constexpr hsize_t kMaxExtent = hsize_t{1} << 40;

hid_t number_type(std::string_view name) {
  if (name == "f4") return H5T_IEEE_F32LE;
  if (name == "i8") return H5T_STD_I64BE;
  return name == "u1" ? H5T_STD_U8LE : H5T_IEEE_F64LE;
}

/// A type, as it is stored or as `Cells` holds it.
Hdf5Id type_of(std::string_view name, std::string_view text, bool is_stored) {
  if (name == "text" || name == "long-text") {
    Hdf5Id type(H5Tcopy(H5T_C_S1));
    H5Tset_size(*type, name == "text" ? text.size() + 1 : H5T_VARIABLE);
    return type;
  }
  const auto number = [&](std::string_view kind) {
    return is_stored ? number_type(kind) : H5T_NATIVE_DOUBLE;
  };
  if (name.find(':') == std::string_view::npos) return Hdf5Id(H5Tcopy(number(name)));
  std::vector<std::string_view> fields = split(name, ',');
  fields.resize(std::min(fields.size(), kMaxFields));
  Hdf5Id type(H5Tcreate(H5T_COMPOUND, fields.size() * sizeof(double)));
  for (size_t k = 0; k < fields.size(); ++k) {
    const auto [field, kind] = cut(fields[k], ':');
    H5Tinsert(*type, std::string(field).c_str(), k * sizeof(double), number(kind));
  }
  return type;
}

Hdf5Id space_of(std::string_view shape) {
  if (shape == "null") return Hdf5Id(H5Screate(H5S_NULL));
  std::vector<hsize_t> extents;
  hsize_t room = kMaxExtent;
  for (const std::string_view word : split(shape, 'x')) {
    extents.push_back(std::min<hsize_t>(count_in(word), room));
    room /= std::max<hsize_t>(extents.back(), 1);
  }
  if (shape == "scalar" || extents.size() > kMaxRank) return Hdf5Id(H5Screate(H5S_SCALAR));
  return Hdf5Id(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

std::vector<double> numbers_of(Words values, size_t count) {
  std::vector<double> numbers(count);
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (size_t k = 0; k < values.size(); ++k) {
    const auto [start, rest] = cut(values[k], ':');
    const auto [step, noise] = cut(rest, ':');
    const double first = number_in(start), change = number_in(step), spread = number_in(noise);
    for (size_t i = k, turn = 0; i < count; i += values.size(), ++turn) {
      const double jitter = static_cast<double>(random()) / 0x1p30 - 1;
      numbers[i] = first + change * static_cast<double>(turn) + spread * jitter;
    }
  }
  return numbers;
}

/// From the words TYPE SHAPE VALUE...
class Cells {
 public:
  explicit Cells(Words words)
      : stored_type(type_of(words[0], words[2], true)),
        held_type(type_of(words[0], words[2], false)),
        space(space_of(words[1])),
        text_(words[2]) {
    const hssize_t count = H5Sget_simple_extent_npoints(*space);
    const size_t cell_size = H5Tget_size(*held_type);
    if (count <= 0 || count * cell_size > kMaxWrittenCells * sizeof(double)) return;
    if (words[0] == "long-text") {
      pointers_.assign(count, text_.c_str());
      data = static_cast<const void*>(pointers_.data());
    } else if (words[0] == "text") {
      for (hssize_t i = 0; i < count; ++i) letters_ += text_ + '\0';
      data = letters_.data();
    } else {
      numbers_ = numbers_of(words.subspan(2), count * cell_size / sizeof(double));
      data = numbers_.data();
    }
  }

  Hdf5Id stored_type, held_type, space;
  const void* data = nullptr;  ///< Null if there are none, or too many.

 private:
  std::string text_, letters_;
  std::vector<const char*> pointers_;
  std::vector<double> numbers_;
};

void add_line(hid_t file, hid_t with_parents, Words words) {
  if (words.size() < 3) return;
  const std::string path(words[1]), name(words[2]);
  if (words[0] == "link") {
    H5Lcreate_soft(name.c_str(), file, path.c_str(), with_parents, H5P_DEFAULT);
  } else if (words[0] == "dataset" && words.size() > 4) {
    const Cells cells(words.subspan(2));
    const Hdf5Id dataset(H5Dcreate2(file, path.c_str(), *cells.stored_type, *cells.space,
                                    with_parents, H5P_DEFAULT, H5P_DEFAULT));
    if (cells.data == nullptr) return;
    H5Dwrite(*dataset, *cells.held_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data);
  } else if (words[0] == "attribute" && words.size() > 5) {
    const Cells cells(words.subspan(3));
    if (cells.data == nullptr && H5Sget_simple_extent_npoints(*cells.space) != 0) return;
    const Hdf5Id attribute(H5Acreate_by_name(file, path.c_str(), name.c_str(), *cells.stored_type,
                                             *cells.space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    if (cells.data != nullptr) H5Awrite(*attribute, *cells.held_type, cells.data);
  }
}

}  // namespace

void write_hdf5(const std::string& path, std::string_view description) {
  const io::Hdf5Scope scope;
  const Hdf5Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  expect(file.ok(), "an HDF5 file can be made, which it cannot if a reader left it open");
  const Hdf5Id with_parents(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(*with_parents, 1);
  for (const std::string_view line : split(description, '\n')) {
    add_line(*file, *with_parents, split(line, ' '));
  }
}

}  // namespace knell::fuzz
