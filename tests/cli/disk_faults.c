/* A library for LD_PRELOAD, which numbers the calls that change the disk, from 1.
 *
 *   KILL_AT=N   kills the process at the Nth, halfway through it if it is a write.
 *   FULL_AT=N   fills the disk there: from then on, whatever needs room fails with ENOSPC.
 *
 * At exit it prints how many calls there were. Each goes straight to the kernel.
 */
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long call_count = 0;

static int is_due(const char* name, long number) {
  const char* const text = getenv(name);
  return text != NULL && number >= strtol(text, NULL, 10);
}

/* Counts a call, and returns whether the disk is full by then. */
static int is_full(void) {
  const long number = __atomic_add_fetch(&call_count, 1, __ATOMIC_RELAXED);
  if (is_due("KILL_AT", number)) raise(SIGKILL);
  if (!is_due("FULL_AT", number)) return 0;
  errno = ENOSPC;
  return 1;
}

/* Pipes and the files that live in memory have no name in any folder. */
static int is_on_disk(int file) {
  struct stat status;
  return file > STDERR_FILENO && fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_nlink > 0;
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "disk calls: %ld\n", call_count);
}

static int open_in(int folder, const char* path, int flags, va_list rest) {
  const int creates = (flags & O_CREAT) != 0;
  if (creates && is_full()) return -1;
  return (int)syscall(SYS_openat, folder, path, flags, creates ? va_arg(rest, int) : 0);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_in(folder, path, flags, rest);
  va_end(rest);
  return file;
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_in(AT_FDCWD, path, flags, rest);
  va_end(rest);
  return file;
}

ssize_t write(int file, const void* bytes, size_t size) {
  if (!is_on_disk(file)) return syscall(SYS_write, file, bytes, size);
  const long next = call_count + 1;
  if (is_due("KILL_AT", next) || (is_due("FULL_AT", next) && !is_due("FULL_AT", next - 1))) {
    const ssize_t half = syscall(SYS_write, file, bytes, size / 2);
    is_full();
    return half;
  }
  return is_full() ? -1 : syscall(SYS_write, file, bytes, size);
}

/* The kernel's cache outlives a process, so these two need not wait for the disk. */
int fsync(int file) { return is_on_disk(file) && is_full() ? -1 : 0; }
int fdatasync(int file) { return fsync(file); }

int mkdir(const char* path, mode_t mode) {
  return is_full() ? -1 : (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return is_full() ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

/* Only a new name needs room. */
int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  if (is_full() && faccessat(to_folder, to, F_OK, 0) != 0) {
    errno = ENOSPC;
    return -1;
  }
  return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int renameat(int from_folder, const char* from, int to_folder, const char* to) {
  return renameat2(from_folder, from, to_folder, to, 0);
}

int rename(const char* from, const char* to) { return renameat(AT_FDCWD, from, AT_FDCWD, to); }

int unlinkat(int folder, const char* path, int flags) {
  is_full();
  return (int)syscall(SYS_unlinkat, folder, path, flags);
}

int remove(const char* path) { return unlinkat(AT_FDCWD, path, 0); }
int rmdir(const char* path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
