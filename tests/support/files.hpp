#pragma once

#include <absl/status/statusor.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace knell::testing {

/// A fresh folder, removed at the end of the test.
class ScratchFolder {
 public:
  ScratchFolder() : path_(::testing::TempDir() + "knell-XXXXXX") {
    EXPECT_NE(mkdtemp(path_.data()), nullptr);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ + "/" + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::string path_;
};

/// The path of a reference file, or "" where the reference data are absent.
inline std::string shared_path(const std::string& name) {
  const char* root = std::getenv("KNELL_SHARED");
  return root != nullptr && std::filesystem::exists(root) ? std::string(root) + "/" + name : "";
}

/// The message of a refusal of bad input.
template <class T>
std::string refusal(const absl::StatusOr<T>& result) {
  EXPECT_EQ(result.status().code(), absl::StatusCode::kInvalidArgument);
  return std::string(result.status().message());
}

}  // namespace knell::testing
