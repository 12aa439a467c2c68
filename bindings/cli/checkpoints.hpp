#pragma once

#include <csignal>

#include "library.hpp"
#include "progress.hpp"

namespace knell::cli {

inline volatile std::sig_atomic_t stop_requested = 0;

/// Resumes a sampler or a trainer from a file, and saves it there at intervals, at its end, and on
/// SIGINT or SIGTERM. With an empty path it does nothing.
template <class Handle>
class Checkpoints {
 public:
  using Read = knell_status (*)(Handle*, const char*, int64_t*, knell_error*);
  using Write = knell_status (*)(const Handle*, const char*, knell_error*);

  Checkpoints(Handle* handle, Read read, Write write, std::string path, double interval_s)
      : handle_(handle), write_(write), path_(std::move(path)), interval_s_(interval_s) {
    if (path_.empty()) return;
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { stop_requested = 1; });
    int64_t found = 0;
    call(read, handle, path_.c_str(), &found);
    if (found != 0) std::fprintf(stderr, "knell: resuming from %s\n", path_.c_str());
  }

  /// Throws once it has saved, if a signal came.
  void after_step(bool is_last) {
    if (path_.empty()) return;
    const bool stopping = stop_requested != 0;
    if (stopping || is_last || since_saved_.seconds() >= interval_s_) {
      call(write_, handle_, path_.c_str());
      since_saved_ = {};
    }
    if (stopping) {
      throw Failure(kExitFailure, "stopped; the same command will resume from " + path_);
    }
  }

 private:
  Handle* handle_;
  Write write_;
  std::string path_;
  double interval_s_;
  Stopwatch since_saved_;
};

}  // namespace knell::cli
