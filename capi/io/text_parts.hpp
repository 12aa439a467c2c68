#pragma once

#include <absl/status/statusor.h>

#include <fstream>
#include <string>

namespace knell::io {

/// A text of any length, which may be a pipe, in parts of about 1 MiB that are whole lines.
class TextParts {
 public:
  explicit TextParts(const std::string& path) : path_(path), file_(path, std::ios::binary) {}

  [[nodiscard]] bool at_end() const { return file_.eof(); }

  absl::StatusOr<std::string> next();

 private:
  [[nodiscard]] absl::Status unreadable(const std::string& why) const;

  std::string path_;
  std::ifstream file_;
  std::string unfinished_line_;
};

}  // namespace knell::io
