#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "capi/io/hdf5.hpp"
#include "capi/io/input_file.hpp"
#include "capi/io/strain_formats.hpp"

namespace knell::io {
namespace {

using detector::GpsTime;

constexpr const char* kGwoscStrain = "/strain/Strain";
constexpr const char* kGwoscDetector = "/meta/Detector";
constexpr const char* kGwoscQuality = "/quality/simple/DQmask";

/// The lowest bits of DQmask, each set where all is well: DATA and CBC_CAT1.
constexpr unsigned kDataPresent = 1;
constexpr unsigned kNoKnownFault = 2;

/// Strain with a known fault is left out, unless the merger itself is this close to it.
constexpr double kNearMergerS = 2;

constexpr size_t kLongestName = 255;

/// The attributes that hold a series' first time and its time step.
struct Attributes {
  const char* start;
  const char* step;
};
constexpr Attributes kGwosc = {"Xstart", "Xspacing"};
constexpr Attributes kGwpy = {"x0", "dx"};

/// NaN unless it is one number.
double number_attribute(hid_t dataset, const char* name) {
  const Hdf5Id attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const Hdf5Id space(H5Aget_space(*attribute));
  double value = 0;
  const bool is_read = H5Sget_simple_extent_npoints(*space) == 1 &&
                       H5Aread(*attribute, H5T_NATIVE_DOUBLE, &value) >= 0;
  return is_read ? value : std::numeric_limits<double>::quiet_NaN();
}

/// Empty unless the dataset is one string.
std::string text_at(hid_t file, const char* name) {
  const Hdf5Id dataset(H5Dopen2(file, name, H5P_DEFAULT));
  const Hdf5Id space(H5Dget_space(*dataset));
  const Hdf5Id type(H5Dget_type(*dataset));
  if (H5Sget_simple_extent_npoints(*space) != 1 || H5Tget_class(*type) != H5T_STRING) return "";
  const auto read = [&](void* to) {
    return H5Dread(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to) >= 0;
  };
  if (H5Tis_variable_str(*type) <= 0) {
    std::array<char, kLongestName + 1> letters{};
    return H5Tget_size(*type) <= kLongestName && read(letters.data()) ? letters.data() : "";
  }
  char* letters = nullptr;
  std::string text = read(static_cast<void*>(&letters)) && letters != nullptr ? letters : "";
  H5free_memory(letters);
  return text;
}

/// The name of the file's only member, if it has just one.
std::string only_member(hid_t file) {
  H5G_info_t root{};
  std::array<char, kLongestName + 1> name{};
  if (H5Gget_info(file, &root) < 0 || root.nlinks != 1) return "";
  H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, 0, name.data(), name.size(),
                     H5P_DEFAULT);
  return name.data();
}

/// A dataset of evenly spaced values.
class Series {
 public:
  Series(hid_t file, const char* name, Attributes attributes)
      : dataset_(H5Dopen2(file, name, H5P_DEFAULT)) {
    const double start_s = number_attribute(*dataset_, attributes.start);
    rate_hz_ = 1 / number_attribute(*dataset_, attributes.step);
    // The inverse of a rounded step may miss a whole rate by a bit.
    if (std::abs(rate_hz_ - std::round(rate_hz_)) < 1e-12 * rate_hz_) {
      rate_hz_ = std::round(rate_hz_);
    }
    const Hdf5Id space(H5Dget_space(*dataset_));
    if (std::abs(start_s) <= GpsTime::kLimitSeconds && rate_hz_ > 0 && std::isfinite(rate_hz_) &&
        H5Sget_simple_extent_ndims(*space) == 1) {
      start_ = GpsTime::from_seconds(start_s);
      H5Sget_simple_extent_dims(*space, &length_, nullptr);
    }
  }

  [[nodiscard]] bool ok() const { return length_ > 0; }
  [[nodiscard]] double rate_hz() const { return rate_hz_; }

  [[nodiscard]] GpsTime time_of(hsize_t index) const {
    return start_ + static_cast<double>(index) / rate_hz_;
  }

  [[nodiscard]] GpsTime end() const { return time_of(length_); }

  /// The first index and the count of the values that cover the request, as far as there are any.
  [[nodiscard]] std::pair<hsize_t, hsize_t> range_of(const StrainRequest& request) const {
    const auto within = [&](double index) {
      return static_cast<hsize_t>(std::clamp(index, 0.0, static_cast<double>(length_)));
    };
    const double merger_s = request.merger - start_;
    const hsize_t first = within(std::floor((merger_s - request.reach_s) * rate_hz_));
    return {first, within(std::ceil((merger_s + request.reach_s) * rate_hz_)) - first};
  }

  template <class T>
  std::optional<std::vector<T>> read(hsize_t first, hsize_t count, hid_t type) const {
    std::vector<T> values(count);
    if (!read_block(*dataset_, {first, 0}, {count, 1}, type, values.data())) return std::nullopt;
    return values;
  }

 private:
  Hdf5Id dataset_;

  GpsTime start_;
  double rate_hz_ = 0;
  hsize_t length_ = 0;
};

void make_gap(StrainFile& file, GpsTime from, GpsTime to) {
  const auto sample_at = [&](GpsTime time) {
    const double index = std::round((time - file.start) * file.sample_rate_hz);
    const auto count = static_cast<double>(file.strain.size());
    return file.strain.begin() + static_cast<std::ptrdiff_t>(std::clamp(index, 0.0, count));
  };
  std::fill(sample_at(from), sample_at(to), std::numeric_limits<double>::quiet_NaN());
}

void apply_flags(const Series& quality, const StrainRequest& request, StrainFile& file) {
  if (!quality.ok()) return;
  const auto [first, count] = quality.range_of(request);
  if (count > StrainFile::kMaxSamples) return;
  const std::vector<unsigned> flags =
      quality.read<unsigned>(first, count, H5T_NATIVE_UINT).value_or(std::vector<unsigned>());
  const StrainRequest near = {request.merger, request.duration_s + 2 * kNearMergerS};
  for (size_t i = 0; i < flags.size(); ++i) {
    if ((flags[i] & (kDataPresent | kNoKnownFault)) == kDataPresent &&
        near.touches_segment(quality.time_of(first + i), quality.time_of(first + i + 1))) {
      file.fails_quality_checks = true;
    }
  }
  const unsigned needed = kDataPresent | (file.fails_quality_checks ? 0 : kNoKnownFault);
  for (size_t i = 0; i < flags.size(); ++i) {
    if ((flags[i] & needed) == needed) continue;
    make_gap(file, quality.time_of(first + i), quality.time_of(first + i + 1));
  }
}

}  // namespace

absl::StatusOr<StrainExcerpt> read_strain_hdf5(const std::string& path,
                                               const StrainRequest& request) {
  const Hdf5Scope scope;
  const Hdf5Id file = open_hdf5(path);
  if (!file.ok()) return file_fault(path, kCannotOpenHdf5);
  const bool is_gwosc = Hdf5Id(H5Dopen2(*file, kGwoscStrain, H5P_DEFAULT)).ok();
  const std::string name = is_gwosc ? kGwoscStrain : only_member(*file);
  const Series series(*file, name.c_str(), is_gwosc ? kGwosc : kGwpy);
  if (!series.ok()) {
    return file_fault(
        path,
        "found no strain; expected GWOSC's /strain/Strain, a series with the attributes Xstart and "
        "Xspacing, or just one series as GWpy writes it, with x0 and dx");
  }

  const auto [first, count] = series.range_of(request);
  StrainExcerpt found = {{}, series.time_of(0), series.end()};
  if (count == 0) return found;
  if (count > StrainFile::kMaxSamples) return too_many_samples(path, series.rate_hz());
  std::optional<std::vector<double>> strain = series.read<double>(first, count, H5T_NATIVE_DOUBLE);
  if (!strain) {
    return file_fault(path, "cannot read real numbers from its strain; it may be damaged");
  }

  // GWpy names a series after its channel, such as "H1:GWOSC-16KHZ_R1_STRAIN".
  found.file = {series.time_of(first), series.rate_hz(), *std::move(strain),
                is_gwosc ? text_at(*file, kGwoscDetector) : name.substr(0, name.find(':'))};
  apply_flags(Series(*file, kGwoscQuality, kGwosc), request, found.file);
  return found;
}

}  // namespace knell::io
