#pragma once

#include <vector>

#include "lib/inference/mbhb_fit.hpp"
#include "lib/inference/postmerger_fit.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

/// A fit with all its memory, which is taken up front.
template <class Fit, class Likelihood>
class FitRun {
 public:
  FitRun(const Likelihood& likelihood, const std::vector<Prior>& priors,
         const sampler::Settings& settings, Executor& executor)
      : likelihood_(likelihood),
        priors_(priors),
        settings_(settings),
        executor_(executor),
        workspace_(Fit::workspace_size(likelihood, priors, settings, executor.worker_count())) {
    columns_.reserve((priors.size() + 3) * 16 * (settings.effective_draws + settings.particles));
  }

  /// Runs to the end without allocating. Returns whether every call succeeded.
  [[nodiscard]] bool run() {
    auto fit =
        Fit::create(likelihood_, priors_, settings_, executor_.worker_count(), workspace_.arena());
    if (!fit.ok()) return false;
    while (fit->sampler().progress().phase != sampler::Phase::kFinished) {
      if (!fit->step(executor_).ok()) return false;
    }
    summary_ = *fit->sampler().summary();
    const size_t count = summary_.draw_count;
    columns_.resize(count * (priors_.size() + 3));
    double* derived = columns_.data() + count * priors_.size();
    const Rows<double> values(columns_.data(), count, priors_.size());
    if constexpr (std::is_same_v<Fit, inference::PostmergerFit>) {
      return fit
          ->draws(values, {derived, count}, {derived + count, count}, {derived + 2 * count, count},
                  executor_)
          .ok();
    } else {
      return fit->draws(values, {derived, count}, {derived + count, count}, executor_).ok();
    }
  }

  [[nodiscard]] const sampler::Summary& summary() const { return summary_; }
  /// The draws, and then all that is derived from them.
  [[nodiscard]] const std::vector<double>& output() const { return columns_; }

  [[nodiscard]] Rows<const double> draws() const {
    return {columns_.data(), summary_.draw_count, priors_.size()};
  }
  [[nodiscard]] Span<const double> log_likelihoods() const {
    return {draws().flat().end(), summary_.draw_count};
  }

  /// The posterior mass in which a parameter is below `value`.
  [[nodiscard]] double mass_below(size_t parameter, double value) const {
    double count = 0;
    for (size_t i = 0; i < summary_.draw_count; ++i) {
      count += columns_[i * priors_.size() + parameter] < value ? 1 : 0;
    }
    return count / static_cast<double>(summary_.draw_count);
  }

 private:
  Likelihood likelihood_;
  std::vector<Prior> priors_;
  sampler::Settings settings_;
  Executor& executor_;
  Workspace workspace_;
  sampler::Summary summary_;
  std::vector<double> columns_;
};

using PostmergerRun = FitRun<inference::PostmergerFit, postmerger::Likelihood>;
using MbhbRun = FitRun<inference::MbhbFit, mbhb::Likelihood>;

}  // namespace knell::testing
