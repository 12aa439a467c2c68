#include "capi/io/campaign/journal.hpp"

#include <absl/strings/str_format.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "capi/digest.hpp"

namespace knell::io {

namespace fs = std::filesystem;
using capi::concat;
using capi::require;

namespace {

constexpr std::string_view kMagic = "knell-journal ";
constexpr int kFormatVersion = 1;
constexpr size_t kChecksumLength = 16;

std::string header_of(const Study& study) {
  return concat(kMagic, kFormatVersion, absl::StrFormat(" %016x", study.inputs.fingerprint()));
}

std::string checksum_of(const Study& study, std::string_view text) {
  return absl::StrFormat("%016x ",
                         capi::hash_bytes(text.data(), text.size(), study.inputs.fingerprint()));
}

/// Nothing unless the line is a whole record of this study.
std::optional<size_t> fit_of(const Study& study, std::string_view line) {
  if (line.size() <= kChecksumLength) return std::nullopt;
  const std::string_view rest = line.substr(kChecksumLength + 1);
  if (!line.starts_with(checksum_of(study, rest))) return std::nullopt;
  size_t fit = study.fit_count();
  std::from_chars(rest.data(), rest.data() + rest.size(), fit);
  return fit < study.fit_count() ? std::optional(fit) : std::nullopt;
}

/// False at the end, and at a last line that was cut short.
bool read_whole_line(std::ifstream& file, std::string& line) {
  return std::getline(file, line) && !file.eof();
}

void check_header(const Study& study, const std::string& path, const std::string& header) {
  require(header.starts_with(kMagic), path, " is not a campaign's journal");
  require(header.starts_with(concat(kMagic, kFormatVersion, " ")), path, " has format ",
          header.substr(kMagic.size(), header.find(' ', kMagic.size()) - kMagic.size()),
          "; this knell reads format ", kFormatVersion);
  require(header == header_of(study), path, " is of another study: ", study.path,
          " or a file that it names has changed. Undo that, or choose another folder");
}

}  // namespace

std::string seal_record(const Study& study, size_t fit, std::string_view cells) {
  const std::string rest = concat(fit, " ", cells);
  return checksum_of(study, rest) + rest;
}

RecordIndex::RecordIndex(const Study& study, const std::string& folder)
    : study_(study), places_(study.fit_count()) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    // macOS leaves a hidden twin of each file that it copies.
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".journal" && !is_hidden) paths_.push_back(entry.path());
  }
  require(!error, folder, ": cannot read this folder: ", error.message());
  std::ranges::sort(paths_);
  for (size_t file = 0; file < paths_.size(); ++file) scan(file);
}

void RecordIndex::scan(size_t file) {
  std::ifstream journal(paths_[file], std::ios::binary);
  require(journal.is_open() && fs::is_regular_file(paths_[file]), paths_[file], ": cannot read it");
  std::string line;
  if (!read_whole_line(journal, line)) return;
  check_header(study_, paths_[file], line);
  for (auto offset = capi::length_of(line) + 1; read_whole_line(journal, line);
       offset += capi::length_of(line) + 1) {
    const std::optional<size_t> fit = fit_of(study_, line);
    if (fit && !has(*fit)) places_[*fit] = {file, offset};
  }
}

std::string RecordIndex::cells_of(size_t fit) const {
  const std::string& path = paths_[places_[fit].file];
  std::ifstream journal(path, std::ios::binary);
  std::string line;
  std::getline(journal.seekg(places_[fit].offset), line);
  require(fit_of(study_, line) == fit, path, " changed while it was read");
  return line.substr(line.find(' ', kChecksumLength + 1) + 1);
}

size_t RecordIndex::whole_length(const std::string& path) {
  std::ifstream journal(path, std::ios::binary);
  size_t length = 0;
  for (std::string line; read_whole_line(journal, line);) length += line.size() + 1;
  return length;
}

Journal::Journal(std::shared_ptr<const Study> study, const std::string& folder, size_t shard,
                 size_t shard_count)
    : study_(std::move(study)),
      path_(fs::path(folder) / (shard_count == 1
                                    ? "all.journal"
                                    : concat("shard-", shard, "-of-", shard_count, ".journal"))) {
  make_folder(folder);
  const RecordIndex records(*study_, folder);
  for (size_t fit = shard; fit < study_->fit_count(); fit += shard_count) {
    ++fit_count_;
    if (!records.has(fit)) left_.push_back(fit);
  }
  std::ranges::reverse(left_);
  done_count_ = fit_count_ - left_.size();
  if (left_.empty()) return;

  const int file =
      *file_.emplace(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (file < 0) fail_to_write(path_, "cannot write it");
  // Some cluster file systems have no locks, and fail in other ways.
  const bool is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  require(!is_taken, path_, ": a campaign is still writing it; give each job its own --shard");
  length_ = RecordIndex::whole_length(path_);
  if (length_ == 0) append(header_of(*study_));
}

std::optional<size_t> Journal::take() {
  const std::lock_guard lock(mutex_);
  if (left_.empty()) return std::nullopt;
  const size_t fit = left_.back();
  left_.pop_back();
  return fit;
}

void Journal::add(std::string_view record) {
  require(fit_of(*study_, record).has_value(), "the record is damaged, or is of another study");
  require(file_.has_value(), "the journal has all its fits already");
  const std::lock_guard lock(mutex_);
  append(record);
  ++done_count_;
}

size_t Journal::done_count() const {
  const std::lock_guard lock(mutex_);
  return done_count_;
}

void Journal::append(std::string_view line) {
  const int file = **file_;
  // The cut removes what a kill or a full disk left of a line.
  if (ftruncate(file, static_cast<off_t>(length_)) != 0 || !write_all(file, concat(line, "\n")) ||
      fdatasync(file) != 0) {
    throw capi::Failure(KNELL_SYSTEM_ERROR, concat(path_, ": cannot write it: ", last_error(),
                                                   "; the same command will resume"));
  }
  length_ += line.size() + 1;
}

}  // namespace knell::io
