#pragma once

// Whether data hold an inspiral, and so need a gate (gate.hpp). No chirp is assumed: an inspiral is
// lasting power at low frequencies that comes before any at high ones. A remnant that starts early,
// and the ringing that precedes an abrupt start, are not.

#include <array>

#include "lib/base/arena.hpp"
#include "lib/detector/band.hpp"

namespace knell::postmerger {

/// An inspiral passes this some 30 ms before its merger. Data are best searched from here up.
inline constexpr double kInspiralSearchFromHz = 500;

struct InspiralFinding {
  bool is_found = false;
  double snr = 0;  ///< Of whatever the half segment before the merger holds beyond noise.
};

/// Sums the detectors' whitened power, at each time from the merger.
class InspiralSearch {
 public:
  InspiralSearch(Arena& arena, const detector::Band& segment);

  /// Each detector may have its own band. The merger is `time_s` after the response's.
  void add(const detector::Band& band, const detector::Observation& observation, double time_s,
           Fourier& fourier);

  [[nodiscard]] InspiralFinding finding() const;

 private:
  /// The last two share out all of the power. The first is the quietest part of the second.
  enum Channel : size_t { kLowest, kLow, kHigh, kChannelCount };

  static double share_of(size_t channel, double frequency_hz);

  /// Over the samples from `first` to before `end`, of which the middle one is the merger's.
  [[nodiscard]] double excess(Channel channel, size_t first, size_t end) const;
  /// The power at one sample that needs no inspiral to explain it.
  [[nodiscard]] double steady_power(Channel channel) const;
  [[nodiscard]] bool is_inspiral(Channel channel, size_t first, size_t end) const;
  [[nodiscard]] bool ends_at_merger() const;
  [[nodiscard]] size_t samples_in(double time_s) const;

  detector::Band segment_;
  detector::TransformBuffers buffers_;
  Rows<double> running_power_;  ///< For each channel, the sum of (d|d) before each sample.
  std::array<double, kChannelCount> noise_power_{};  ///< The mean for noise, at one sample.
  /// Whether the bands start so high that an inspiral is no more than its last cycles.
  bool lacks_low_frequencies_ = true;
  bool is_merger_moved_ = false;
};

/// Writes the segment's low frequencies before the merger, faded at both ends, and zeros after it.
/// That is most of a loud inspiral, and a gated likelihood does not change if it is subtracted.
void sketch_inspiral(const detector::Band& band, const detector::Observation& observation,
                     double time_s, Fourier& fourier, const detector::TransformBuffers& buffers,
                     Span<double> series);

}  // namespace knell::postmerger
