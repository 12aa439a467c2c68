#include "capi/io/files.hpp"

#include <absl/strings/str_format.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "capi/boundary.hpp"
#include "capi/digest.hpp"

namespace knell::io {

namespace fs = std::filesystem;
using capi::concat;
using capi::require;

namespace {

constexpr std::string_view kTemporaryPrefix = ".knell-";

/// Whether the name in the folder is still that of the open file.
bool is_named(int file, int folder, const std::string& name) {
  struct stat opened = {};
  struct stat named = {};
  return fstat(file, &opened) == 0 &&
         fstatat(folder, name.c_str(), &named, AT_SYMLINK_NOFOLLOW) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// A writer holds a lock on its temporary file, which its death releases.
void remove_if_abandoned(int folder, const std::string& name) {
  const Descriptor file(
      openat(folder, name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (*file >= 0 && flock(*file, LOCK_EX | LOCK_NB) == 0 && is_named(*file, folder, name)) {
    unlinkat(folder, name.c_str(), 0);
  }
}

}  // namespace

std::string last_error() { return std::generic_category().message(errno); }

void fail_to_write(const std::string& path, std::string_view what) {
  const bool is_systems = errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EMFILE ||
                          errno == ENFILE || errno == ENOMEM;
  throw capi::Failure(is_systems ? KNELL_SYSTEM_ERROR : KNELL_INVALID_INPUT,
                      concat(path, ": ", what, ": ", last_error()));
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  errno = error.value();
  if (error) fail_to_write(path, "cannot make this folder");
}

std::string temporary_name(const std::string& name) {
  return absl::StrFormat("%s%016x", kTemporaryPrefix, capi::hash_bytes(name.data(), name.size()));
}

bool is_temporary_name(std::string_view name) {
  constexpr size_t kHashDigits = 16;
  if (!name.starts_with(kTemporaryPrefix)) return false;
  name.remove_prefix(kTemporaryPrefix.size());
  return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == kHashDigits;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string read_file(const std::string& path, size_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  require(!error, path, ": cannot read it: ", error.message());
  require(size <= max_bytes, path, ": it has ", size, " bytes; expected at most ", max_bytes);
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    capi::refuse(path, ": cannot read it: ", last_error());
  }
  return bytes;
}

AtomicFile::AtomicFile(const std::string& path) : path_(path) {
  require(fs::path(path).has_filename(), "'", path, "' is not the name of a file");
  struct stat earlier = {};
  const bool replaces = stat(path.c_str(), &earlier) == 0;
  if (replaces) {
    require(S_ISREG(earlier.st_mode), path, ": cannot write it: it is not a regular file");
    require(access(path.c_str(), W_OK) == 0, path, ": cannot write it: it is read-only");
    path_ = fs::canonical(path);
  } else if (errno != ENOENT) {
    fail_to_write(path, "cannot write it");
  }
  name_ = fs::path(path_).filename();
  const fs::path folder = fs::path(path_).replace_filename(".");
  if (*folder_.emplace(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0) {
    fail_to_write(path_, "cannot write in its folder");
  }
  // Other processes may be writing the same file.
  int rivals = 0;
  do {
    temporary_ = concat(temporary_name(name_), "-", rivals++);
  } while (!claim_temporary());
  if (replaces) fchmod(**file_, earlier.st_mode & ACCESSPERMS);
}

bool AtomicFile::claim_temporary() {
  remove_if_abandoned(**folder_, temporary_);
  // Not mkstemp, whose files are private whatever the umask.
  const int file = *file_.emplace(
      openat(**folder_, temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  if (file < 0 && errno != EEXIST) fail_to_write(path_, "cannot write in its folder");
  if (file < 0) return false;
  // Until it is locked, a rival may take it for abandoned. Where there are no locks, none can.
  const bool is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  return !is_taken && is_named(file, **folder_, temporary_);
}

AtomicFile::~AtomicFile() {
  if (is_named(**file_, **folder_, temporary_)) unlinkat(**folder_, temporary_.c_str(), 0);
}

void AtomicFile::write(std::string_view bytes) {
  is_flushed_ = false;
  if (!write_all(**file_, bytes)) fail();
}

void AtomicFile::flush() {
  if (!is_flushed_ && fsync(**file_) != 0) fail();
  is_flushed_ = true;
}

void AtomicFile::remove_earlier() {
  if (unlinkat(**folder_, name_.c_str(), 0) != 0 && errno != ENOENT) fail();
}

void AtomicFile::commit() {
  flush();
  // On some clusters a lock holds on one node alone, and another node's file may have this name.
  errno = EBUSY;
  if (!is_named(**file_, **folder_, temporary_)) fail();
  if (renameat(**folder_, temporary_.c_str(), **folder_, name_.c_str()) != 0) fail();
}

void AtomicFile::fail() const {
  throw capi::Failure(KNELL_SYSTEM_ERROR, concat(path_, ": cannot write it: ", last_error()));
}

}  // namespace knell::io
