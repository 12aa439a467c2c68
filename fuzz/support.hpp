#pragma once

// What the targets have in common: their checks, their files and their calls of knell.h.

#include <knell.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capi/calls.hpp"

namespace knell::fuzz {

/// Aborts, which libFuzzer takes for a finding.
void expect(bool condition, std::string_view what);

/// Empty if all is well. A failure must have a message, and must be neither knell's own fault nor a
/// lack of memory, since no input here has a right to much.
std::string fault_of(knell_status status, const knell_error& error);

/// Expects no such fault.
bool succeeded(knell_status status, const knell_error& error);

template <class Function, class... Arguments>
bool attempt(Function function, Arguments... arguments) {
  knell_error error;
  return succeeded(function(arguments..., &error), error);
}

// These throw, and so are for calls with nothing fuzzed in them.
using capi::call;
using capi::defaults;
using capi::get;

// clang-format off
#define KNELL_FUZZ_HANDLES(EACH)                                                            \
  EACH(case) EACH(flow) EACH(foreground) EACH(inspiral) EACH(journal) EACH(mbhb)            \
  EACH(network) EACH(pool) EACH(postmerger) EACH(result) EACH(sampler) EACH(study)          \
  EACH(table) EACH(trainer)
// clang-format on

struct Free {
#define KNELL_FUZZ_FREE(name) \
  void operator()(knell_##name* handle) const { knell_##name##_free(handle); }
  KNELL_FUZZ_HANDLES(KNELL_FUZZ_FREE)
#undef KNELL_FUZZ_FREE
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

template <class Handle, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  return Owned<Handle>(get<Handle*>(function, arguments...));
}

/// Null if the call fails.
template <class Handle, class Function, class... Arguments>
Owned<Handle> try_make(Function function, Arguments... arguments) {
  Handle* made = nullptr;
  attempt(function, arguments..., &made);
  return Owned<Handle>(made);
}

/// The bytes of a `_save`.
template <class Save, class Handle>
std::string saved(Save save, const Handle* handle) {
  std::string bytes(get<int64_t>(save, handle, nullptr, 0), '\0');
  get<int64_t>(save, handle, bytes.data(), bytes.size());
  return bytes;
}

/// While it lives, the working folder is a temporary one of this process, with an empty "out".
class InScratchFolder {
 public:
  InScratchFolder();
  InScratchFolder(const InScratchFolder&) = delete;
  ~InScratchFolder();

 private:
  std::filesystem::path before_;
};

void write_file(const std::string& path, std::string_view bytes);

/// Whether no path in the text can lead out of the scratch folder.
bool stays_in_folder(std::string_view text);

/// What precedes and what follows the first `separator`.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);

/// The parts that are not empty.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Of the text's start, or 0.
double number_in(std::string_view text);
std::uint64_t count_in(std::string_view text);

}  // namespace knell::fuzz
