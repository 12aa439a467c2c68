#pragma once

#include <string>
#include <string_view>

#include "lib/base/span.hpp"

namespace knell::io {

/// A whole regular file. One that is missing or too large is invalid input.
std::string read_file(const std::string& path, size_t max_bytes);

/// What errno says.
std::string last_error();

/// False, with errno set, if not all could be written.
bool write_all(int descriptor, std::string_view bytes);

/// Closes a file descriptor, unless it is negative.
class Descriptor {
 public:
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int operator*() const { return descriptor_; }

 private:
  int descriptor_;
};

/// A file that appears whole or not at all. It is written under a hidden name in the same folder,
/// which is removed unless it is committed. A symbolic link is written through.
class AtomicFile {
 public:
  /// A path that cannot be written is invalid input. Later failures are the system's.
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);

  /// Waits until the bytes are on the disk, and then gives the file its name.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;
  int descriptor_ = -1;
};

}  // namespace knell::io
