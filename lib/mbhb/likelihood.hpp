#pragma once

#include "lib/base/executor.hpp"
#include "lib/mbhb/windowed_signal.hpp"

namespace knell::mbhb {

/// The log-likelihood ratio against noise, (d|h) - (h|h)/2, over every bin of A and E. Immutable,
/// so threads may share one.
class Likelihood {
 public:
  static size_t workspace_size(const Observation& observation);

  /// Copies the data. `arena`'s block must outlive the result.
  static Result<Likelihood> create(const Observation& observation, Arena& arena);

  [[nodiscard]] size_t scratch_size(size_t worker_count) const;

  /// kOutOfRange for a point outside kDomain.
  Status evaluate(Rows<const double> points, Span<double> log_likelihood_ratio, Executor& executor,
                  Arena scratch) const;

  /// ln L of noise alone, -(d|d)/2.
  [[nodiscard]] double log_noise_evidence() const { return log_noise_evidence_; }

  /// The bins that are not masked.
  [[nodiscard]] Span<const Bin> bins() const { return bins_; }
  /// For a windowed series, its time limits stand in for the window, roughly.
  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] const Observatory& observatory() const { return layout_.observatory; }
  [[nodiscard]] double duration_s() const { return layout_.duration_s; }

  /// `count` objects for a windowed series, and none for a spectrum.
  [[nodiscard]] Span<WindowedSignal> take_windowed_signals(Arena& arena, size_t count) const;

  /// The ratio at one point of a windowed series.
  [[nodiscard]] double evaluate_windowed(Span<const double> point, WindowedSignal& signal) const;

 private:
  Likelihood(const Observation& observation, Span<const Bin> bins);

  Observation layout_;  ///< Its arrays give their sizes, and are never read.
  View view_;
  Span<const Bin> bins_;
  double log_noise_evidence_ = 0;
};

/// Checks a batch of points and the room for their results.
Status validate_points(Rows<const double> points, size_t result_count);

/// `evaluate_on_grid`, in parallel.
void evaluate_in_chunks(const View& view, Span<const Bin> bins, Rows<const double> points,
                        Span<double> log_likelihood_ratio, Executor& executor);

}  // namespace knell::mbhb
