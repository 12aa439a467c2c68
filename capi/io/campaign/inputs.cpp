#include "capi/io/campaign/inputs.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "capi/boundary.hpp"
#include "capi/digest.hpp"

namespace knell::io {
namespace {

/// Empty if there is no such file.
std::string stamp_of(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return "";
  capi::require(S_ISREG(status.st_mode), path, ": expected a regular file");
  return capi::concat(status.st_size, " ", status.st_mtim.tv_sec, " ", status.st_mtim.tv_nsec);
}

}  // namespace

std::string StudyInputs::locate(const std::string& path) const {
  return std::filesystem::path(folder_) / path;
}

void StudyInputs::watch(const std::string& path) {
  if (std::ranges::find(files_, path, &Watched::path) != files_.end()) return;
  files_.push_back({path, stamp_of(path)});
  pieces_.push_back({true, path});
}

void StudyInputs::add_text(std::string_view text) { pieces_.push_back({false, std::string(text)}); }

void StudyInputs::finish() {
  for (const auto& [is_path, text] : std::exchange(pieces_, {})) {
    if (is_path) {
      hash_file(text);
    } else {
      fingerprint_ = capi::hash_bytes(text.data(), text.size(), fingerprint_);
    }
  }
}

void StudyInputs::hash_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(size_t{1} << 16, '\0');
  while (file.read(block.data(), capi::length_of(block)).gcount() > 0) {
    fingerprint_ = capi::hash_bytes(block.data(), file.gcount(), fingerprint_);
  }
}

void StudyInputs::require_unchanged() const {
  for (const Watched& file : files_) {
    capi::require(stamp_of(file.path) == file.stamp, file.path,
                  " changed while the campaign ran; put it back, and the same command will resume");
  }
}

}  // namespace knell::io
