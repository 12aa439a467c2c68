#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace knell::io {

/// The files that a study names, so that a change in one is noticed.
class StudyInputs {
 public:
  /// Relative paths start at `folder`.
  explicit StudyInputs(std::string folder) : folder_(std::move(folder)) {}

  [[nodiscard]] std::string locate(const std::string& path) const;

  /// Takes a located file into the fingerprint, unless it is there or is missing.
  void watch(const std::string& path);
  void add_text(std::string_view text);

  /// Reads the files. This comes last, so that no time goes on one that the study refuses.
  void finish();

  /// Of the contents in order, and not of their paths.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  /// Refuses if a file's size or time has changed since it was watched.
  void require_unchanged() const;

 private:
  struct Watched {
    std::string path, stamp;
  };

  struct Piece {
    bool is_path;
    std::string text;
  };

  void hash_file(const std::string& path);

  std::string folder_;
  std::vector<Piece> pieces_;
  std::vector<Watched> files_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace knell::io
