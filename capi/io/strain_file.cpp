#include "capi/io/strain_file.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "capi/io/input_file.hpp"
#include "capi/io/strain_formats.hpp"
#include "capi/text.hpp"

namespace knell::io {
namespace {

absl::Status check_segment(const std::string& path, const StrainExcerpt& found,
                           const StrainRequest& request) {
  const StrainFile& file = found.file;
  const auto failure = [&](const std::string& why) {
    return absl::InvalidArgumentError(
        path + capi::concat(": ", why, ", but the duration is ", request.duration_s,
                            " s, centred on geocent_time ", request.merger.seconds(),
                            "; expected data throughout that segment"));
  };
  const double samples = std::min(request.duration_s * file.sample_rate_hz, 0x1p40);
  const size_t count = 2 * static_cast<size_t>(std::round(samples / 2));
  const Result<size_t> first = detector::first_sample(file.series(), request.merger, count);
  if (file.strain.empty() || !first.ok()) {
    return failure(
        capi::concat("the data run from GPS ", found.file_start.seconds(),
                     found.file_end ? capi::concat(" to ", found.file_end->seconds()) : " on"));
  }
  for (size_t index = *first; index < *first + count; ++index) {
    if (std::isfinite(file.strain[index])) continue;
    const detector::GpsTime time = file.start + static_cast<double>(index) / file.sample_rate_hz;
    return failure(absl::StrFormat(
        "the strain has a gap at GPS %.6f, where it is NaN or flagged as absent", time.seconds()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status too_many_samples(const std::string& path, double sample_rate_hz) {
  return absl::InvalidArgumentError(
      absl::StrFormat("%s: at %g Hz, the strain around the merger is over the limit of %d samples",
                      path, sample_rate_hz, StrainFile::kMaxSamples));
}

absl::StatusOr<StrainFile> read_strain_file(const std::string& path, const StrainRequest& request) {
  absl::StatusOr<StrainExcerpt> found =
      is_hdf5_file(path) ? read_strain_hdf5(path, request) : read_strain_text(path, request);
  if (!found.ok()) return found.status();
  if (absl::Status status = check_segment(path, *found, request); !status.ok()) return status;
  return std::move(found->file);
}

}  // namespace knell::io
