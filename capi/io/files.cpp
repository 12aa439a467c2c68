#include "capi/io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "capi/boundary.hpp"

namespace knell::io {

namespace fs = std::filesystem;
using capi::concat;
using capi::require;

std::string last_error() { return std::generic_category().message(errno); }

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
    capi::refuse(path, ": cannot write it: ", last_error());
  }
  // Not mkstemp, whose files are private whatever the umask.
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = fs::path(path_).replace_filename(concat(".knell-", getpid(), "-", attempt));
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) {
      capi::refuse(path, ": cannot write in its folder: ", last_error());
    }
  }
  if (replaces) fchmod(descriptor_, earlier.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void AtomicFile::commit() {
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  throw capi::Failure(KNELL_SYSTEM_ERROR, concat(path_, ": cannot write it: ", last_error()));
}

}  // namespace knell::io
