#pragma once

// A campaign's memory on the disk: a file for each writer, to which lines are only added.
//
//   knell-journal FORMAT_VERSION FINGERPRINT
//   CHECKSUM FIT CELLS
//
// The checksum is XXH3 of the rest of its line, seeded with the study's fingerprint. Both are in
// hexadecimal. A line that fails it, as a torn one does, is a fit still to be run.

#include <mutex>

#include "capi/io/campaign/study.hpp"
#include "capi/io/files.hpp"

namespace knell::io {

/// A line of a journal, without its line end.
std::string seal_record(const Study& study, size_t fit, std::string_view cells);

/// Where each fit's record is, among a folder's journals. Another study's journal is refused.
class RecordIndex {
 public:
  RecordIndex(const Study& study, const std::string& folder);

  [[nodiscard]] bool has(size_t fit) const { return places_[fit].offset > 0; }
  [[nodiscard]] std::string cells_of(size_t fit) const;

  /// The length of a journal up to its last line end. 0 if there is no such file.
  [[nodiscard]] static size_t whole_length(const std::string& path);

 private:
  struct Place {
    size_t file = 0;
    std::int64_t offset = 0;
  };

  void scan(size_t file);

  const Study& study_;
  std::vector<std::string> paths_;
  std::vector<Place> places_;
};

/// One shard's journal, and its fits that are left. Threads may share it.
class Journal {
 public:
  Journal(std::shared_ptr<const Study> study, const std::string& folder, size_t shard,
          size_t shard_count);

  std::optional<size_t> take();
  void add(std::string_view record);

  [[nodiscard]] size_t fit_count() const { return fit_count_; }
  [[nodiscard]] size_t done_count() const;

 private:
  void append(std::string_view line);

  std::shared_ptr<const Study> study_;
  std::string path_;
  std::optional<Descriptor> file_;
  mutable std::mutex mutex_;
  size_t length_ = 0;
  std::vector<size_t> left_;  ///< The next is last.
  size_t fit_count_ = 0;
  size_t done_count_ = 0;
};

}  // namespace knell::io
