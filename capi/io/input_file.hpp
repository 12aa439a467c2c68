#pragma once

// What the readers of every format share.

#include <absl/status/status.h>

#include <string>

namespace knell::io {

/// A reader's error, which starts with the file's name.
inline absl::Status file_fault(const std::string& path, const std::string& why) {
  return absl::InvalidArgumentError(path + ": " + why);
}

/// By its content, whatever its name.
bool is_hdf5_file(const std::string& path);

}  // namespace knell::io
