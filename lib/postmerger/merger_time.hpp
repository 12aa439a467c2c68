#pragma once

// Where an uncertain merger may lie in a segment. Times are in seconds after its centre.

#include "lib/detector/conditioning.hpp"

namespace knell::postmerger {

/// A remnant's main oscillation takes at least about this long to fade.
inline constexpr double kMinUntaperedS = 0.005;

struct TimeRange {
  double earliest_s = 0;
  double latest_s = 0;
};

/// The merger times whose signal starts, in every detector, after the first taper and
/// kMinUntaperedS before the last. They are also within a quarter of the segment, so that half of
/// the waveform or more precedes its end.
TimeRange usable_times(const detector::Band& band, Span<const detector::Observation> observations,
                       const detector::Conditioning& conditioning);

/// How many samples before the centre a series must start to hold all these points' waveforms.
size_t lead_samples(Rows<const double> points, double sample_rate_hz);

}  // namespace knell::postmerger
