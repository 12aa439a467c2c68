#include "capi/io/folder_stand_in.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace knell::io {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMaxFiles = 1000;

int open_folder(const fs::path& path) {
  return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool lock(const Descriptor& folder) { return flock(*folder, LOCK_EX | LOCK_NB) == 0; }

}  // namespace

FolderStandIn::FolderStandIn(const std::string& folder)
    : folder_(fs::canonical(folder)),
      hidden_(folder_.parent_path() / temporary_name(folder_.filename())),
      real_(open_folder(folder_)) {
  std::error_code ignored;
  owns_hidden_ = !fs::equivalent(folder_, ".", ignored) && lock(real_);
  if (!owns_hidden_) return;
  remove_hidden();
  errno = 0;
  stands_in_ = make_twin() && exchange();
  const int cause = errno;
  if (stands_in_ || (cause != ENOSPC && cause != EDQUOT)) return;
  remove_hidden();
  errno = cause;
  fail_to_write(folder, "cannot write in this folder");
}

FolderStandIn::~FolderStandIn() {
  if (owns_hidden_) remove_hidden();
}

void FolderStandIn::step_down() {
  if (stands_in_ && !exchange()) fail_to_write(folder_, "cannot write it");
  stands_in_ = false;
}

bool FolderStandIn::make_twin() {
  struct stat real = {};
  if (fstat(*real_, &real) != 0 || mkdir(hidden_.c_str(), S_IRWXU) != 0) return false;
  const Descriptor& twin = twin_.emplace(open_folder(hidden_));
  if (!lock(twin) || fchown(*twin, real.st_uid, real.st_gid) != 0) return false;
  if (fchmod(*twin, real.st_mode & ALLPERMS) != 0) return false;
  size_t count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (is_temporary_name(name)) continue;
    // A subfolder cannot be linked.
    if (++count > kMaxFiles || linkat(*real_, name.c_str(), *twin, name.c_str(), 0) != 0) {
      return false;
    }
  }
  return true;
}

bool FolderStandIn::exchange() const {
  return renameat2(AT_FDCWD, folder_.c_str(), AT_FDCWD, hidden_.c_str(), RENAME_EXCHANGE) == 0;
}

/// It follows no link and enters no subfolder.
void FolderStandIn::remove_hidden() const {
  const Descriptor hidden(open_folder(hidden_));
  if (*hidden < 0) return;
  std::error_code error;
  for (fs::directory_iterator entry(hidden_, error), end; !error && entry != end;
       entry.increment(error)) {
    unlinkat(*hidden, entry->path().filename().c_str(), 0);
  }
  rmdir(hidden_.c_str());
}

}  // namespace knell::io
