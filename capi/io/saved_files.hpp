#pragma once

// The files that hold the bytes of a `_save` of knell.h.

#include <filesystem>

#include "capi/io/calls.hpp"
#include "capi/io/files.hpp"

namespace knell::io {

inline std::string path_of(const char* path) { return std::string(capi::text_of(path, "path")); }

template <class Save, class Handle>
void write_saved(Save save, const Handle* handle, const char* path) {
  std::string bytes(get<int64_t>(save, handle, nullptr, 0), '\0');
  get<int64_t>(save, handle, bytes.data(), capi::length_of(bytes));
  AtomicFile file(path_of(path));
  file.write(bytes);
  file.commit();
}

/// A file that is not there yet is no fault, provided that one can be written.
template <class Load, class Save, class Handle>
void read_checkpoint(Load load, Save save, Handle* handle, const char* path, int64_t* found) {
  // One of other settings is read, so that the refusal can name them.
  constexpr size_t kSpareBytes = size_t{1} << 30;
  const AtomicFile trial(path_of(path));
  capi::deref(found, "found") = std::filesystem::exists(path) ? 1 : 0;
  if (*found == 0) return;
  const std::string bytes = read_file(path, get<int64_t>(save, handle, nullptr, 0) + kSpareBytes);
  within(path, [&] { call(load, handle, bytes.data(), capi::length_of(bytes)); });
}

}  // namespace knell::io
