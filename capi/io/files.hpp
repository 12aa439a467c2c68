#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lib/base/span.hpp"

namespace knell::io {

/// A whole regular file. One that is missing or too large is invalid input.
std::string read_file(const std::string& path, size_t max_bytes);

/// What errno says.
std::string last_error();

/// Throws for what errno says: a full disk or the like is the system's fault, and the rest the
/// path's.
[[noreturn]] void fail_to_write(const std::string& path, std::string_view what);

/// With any parents that it lacks.
void make_folder(const std::string& path);

/// The hidden name under which a file or a folder is prepared. It is the same in every run, so what
/// a killed run left is found, and cannot pile up.
std::string temporary_name(const std::string& name);
bool is_temporary_name(std::string_view name);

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

  /// Waits until the bytes are on the disk. Do so for files that belong together before any is
  /// committed, so that a full disk changes none of them.
  void flush();

  /// Removes the file that this is to replace.
  void remove_earlier();

  /// Flushes, and then gives the file its name.
  void commit();

 private:
  [[nodiscard]] bool claim_temporary();
  [[noreturn]] void fail() const;

  std::string path_;
  std::optional<Descriptor> folder_;
  std::string name_, temporary_;  ///< In the folder.
  std::optional<Descriptor> file_;
  bool is_flushed_ = false;
};

}  // namespace knell::io
