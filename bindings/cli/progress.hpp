#pragma once

#include <knell.h>

#include <chrono>
#include <string>

namespace knell::cli {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// On standard error: a bar on a terminal, and otherwise a line for each phase or half minute.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void show(const knell_progress& progress);
  void show(const knell_training_progress& progress);
  void show_fits(int64_t done_count, int64_t fit_count);

 private:
  void show(int64_t phase, double fraction, const std::string& activity);

  bool on_terminal_;
  int64_t phase_ = -1;
  Stopwatch since_shown_;
};

}  // namespace knell::cli
