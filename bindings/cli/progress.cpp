#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

namespace knell::cli {
namespace {

constexpr double kBarIntervalS = 0.1;
constexpr double kLineIntervalS = 30;
constexpr int kBarWidth = 30;

std::string activity(const knell_progress& progress) {
  std::array<char, 64> text = {};
  if (progress.phase < KNELL_PHASE_POSTERIOR) {
    std::snprintf(text.data(), text.size(), "annealing, beta %.2g", progress.inverse_temperature);
  } else {
    std::snprintf(text.data(), text.size(), "%s, %.0f effective draws",
                  progress.phase == KNELL_PHASE_FINISHED ? "ended" : "sampling",
                  progress.effective_draws);
  }
  return text.data();
}

}  // namespace

ProgressDisplay::ProgressDisplay() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressDisplay::~ProgressDisplay() {
  if (on_terminal_ && phase_ >= 0) std::fputc('\n', stderr);
}

void ProgressDisplay::show(const knell_progress& progress) {
  show(progress.phase, progress.fraction_done, activity(progress));
}

void ProgressDisplay::show(const knell_training_progress& progress) {
  std::array<char, 96> text = {};
  std::snprintf(text.data(), text.size(), "loss %.3f, validation %.3f", progress.training_loss,
                progress.validation_loss);
  show(progress.rounds_done / progress.rounds,
       static_cast<double>(progress.rounds_done) / static_cast<double>(progress.rounds),
       text.data());
}

void ProgressDisplay::show_fits(int64_t done_count, int64_t fit_count) {
  show(done_count == fit_count ? 1 : 0,
       fit_count > 0 ? static_cast<double>(done_count) / static_cast<double>(fit_count) : 1,
       std::to_string(done_count) + " of " + std::to_string(fit_count) + " fits");
}

void ProgressDisplay::show(int64_t phase, double fraction, const std::string& activity) {
  const double interval_s = on_terminal_ ? kBarIntervalS : kLineIntervalS;
  if (phase == phase_ && since_shown_.seconds() < interval_s) return;
  phase_ = phase;
  since_shown_ = {};
  fraction = std::clamp(fraction, 0.0, 1.0);
  if (on_terminal_) {
    const std::string bar(static_cast<size_t>(fraction * kBarWidth), '#');
    std::fprintf(stderr, "\r[%-*s] %3.0f%% %-36s", kBarWidth, bar.c_str(), 100 * fraction,
                 activity.c_str());
  } else {
    std::fprintf(stderr, "knell: %3.0f%% %s\n", 100 * fraction, activity.c_str());
  }
}

}  // namespace knell::cli
