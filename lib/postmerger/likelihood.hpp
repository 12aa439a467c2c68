#pragma once

#include "lib/base/arena.hpp"
#include "lib/base/executor.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/fourier.hpp"
#include "lib/postmerger/network_weights.hpp"

namespace knell::postmerger {

/// The log-likelihood ratio against noise, (d|h) - (h|h)/2, of a network with the sky fixed.
/// The waveform lasts half a segment. Immutable, so threads may share one.
class Likelihood {
 public:
  static constexpr size_t kMinSampleCount = 64;
  static constexpr size_t kMaxSampleCount = size_t{1} << 17;

  static size_t workspace_size(const detector::Band& band, Span<const Gate> gates = {});

  /// Keeps no reference to the observations. `arena`'s block must outlive the result.
  /// Gated observations come with their `gates`, and suit only a merger at the gates' time.
  static Result<Likelihood> create(const detector::Band& band,
                                   Span<const detector::Observation> observations, Fourier& fourier,
                                   Arena& arena, Span<const Gate> gates = {});

  /// The scratch that `evaluate` and `spectral_peaks` need.
  [[nodiscard]] size_t scratch_size(size_t worker_count) const;

  /// One value for each point (see `Field`). A signal too loud to represent gives -inf.
  Status evaluate(Rows<const double> points, Span<double> log_likelihood_ratio, Executor& executor,
                  Arena scratch) const;

  /// For each point, where |transform of h+ + i hx| is largest inside the band, to 0.1 Hz.
  Status spectral_peaks(Rows<const double> points, Span<double> peak_hz, Executor& executor,
                        Arena scratch) const;

  /// ln L of noise alone, -(d|d)/2.
  [[nodiscard]] double log_noise_evidence() const { return log_noise_evidence_; }

  [[nodiscard]] const NetworkWeights& weights() const { return weights_; }

 private:
  Likelihood(const NetworkWeights& weights, double log_noise_evidence)
      : weights_(weights), log_noise_evidence_(log_noise_evidence) {}

  NetworkWeights weights_;
  double log_noise_evidence_;
};

}  // namespace knell::postmerger
