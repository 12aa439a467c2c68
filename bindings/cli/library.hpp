#pragma once

// knell.h with exceptions and destructors.

#include <knell.h>
#include <malloc.h>
#include <sys/resource.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace knell::cli {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadInput = 2;

struct Failure : std::runtime_error {
  Failure(int status, const std::string& message)
      : std::runtime_error(message), exit_status(status) {}

  int exit_status;
};

/// Prints the error, and returns the exit status for it.
inline int complain(const std::exception& error) {
  std::fprintf(stderr, "knell: error: %s\n", error.what());
  const auto* failure = dynamic_cast<const Failure*>(&error);
  return failure != nullptr ? failure->exit_status : kExitFailure;
}

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  knell_error error;
  const knell_status status = function(arguments..., &error);
  if (status == KNELL_OK) return;
  throw Failure(status == KNELL_INVALID_INPUT ? kExitBadInput : kExitFailure, error.message);
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls a function whose last output is a new handle.
template <class Handle, class Function, class... Arguments>
Owned<Handle> make(void (*release)(Handle*), Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  call(function, arguments..., &handle);
  return {handle, release};
}

inline Owned<knell_case> read_case(const std::string& path) {
  auto analysis = make(knell_case_free, knell_case_read, path.c_str());
  const char* advisories = nullptr;
  call(knell_case_get_advisories, analysis.get(), &advisories);
  std::istringstream lines(advisories);
  for (std::string line; std::getline(lines, line);) {
    std::fprintf(stderr, "knell: warning: %s\n", line.c_str());
  }
  return analysis;
}

/// glibc reserves 64 MiB of addresses for each thread that allocates. Under a batch system's cap on
/// addresses, that would leave 64 threads nothing of 4 GiB. This gives them an eighth of the cap.
inline void spare_address_space() {
#ifdef M_ARENA_MAX
  constexpr rlim_t kCapPerArena = rlim_t{512} << 20;
  constexpr rlim_t kAmpleArenas = 1024;
  rlimit cap = {};
  if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur / kCapPerArena >= kAmpleArenas) return;
  mallopt(M_ARENA_MAX, 1 + static_cast<int>(cap.rlim_cur / kCapPerArena));
#endif
}

inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure(kExitFailure,
                  "cannot write to standard output: " + std::generic_category().message(errno));
  }
}

}  // namespace knell::cli
