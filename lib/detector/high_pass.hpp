#pragma once

#include "lib/base/span.hpp"

namespace knell::detector {

/// A Butterworth high-pass filter, run forwards and then backwards so that it shifts no phase.
/// Frequencies are in cycles for each sample, between 0 and 1/2.
class HighPass {
 public:
  static constexpr int kOrder = 8;

  explicit HighPass(double corner);

  /// How far from a series' ends the filter's start is felt, to 1e-10 of the values there.
  [[nodiscard]] size_t settling_samples() const { return settling_samples_; }

  void apply(Span<double> series) const;

  /// The factor on the amplitude at this frequency, after both passes.
  [[nodiscard]] double gain(double frequency) const;

 private:
  void pass_forwards(Span<double> series) const;

  double warped_corner_;
  size_t settling_samples_;
};

}  // namespace knell::detector
