#include "lib/postmerger/merger_time.hpp"

#include <cmath>

#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {

TimeRange usable_times(const detector::Band& band, Span<const detector::Observation> observations,
                       const detector::Conditioning& conditioning) {
  const double duration_s = band.duration_s();
  TimeRange range = {-duration_s / 4, duration_s / 4};
  if (conditioning.window == detector::Window::kNone) return range;
  const double taper_s = conditioning.taper_s(duration_s);
  for (const detector::Observation& observation : observations) {
    const double arrival_s = observation.response.arrival_s;
    range.earliest_s = std::max(range.earliest_s, taper_s - arrival_s);
    range.latest_s = std::min(range.latest_s, duration_s - taper_s - kMinUntaperedS - arrival_s);
  }
  return range;
}

size_t lead_samples(Rows<const double> points, double sample_rate_hz) {
  // Far beyond any segment, and it keeps the conversion defined.
  constexpr double kMostSamples = 1e15;
  if (!has_merger_time(points.width())) return 0;
  double earliest_s = 0;
  for (size_t i = 0; i < points.count(); ++i) earliest_s = std::min(earliest_s, points[i].back());
  return static_cast<size_t>(std::min(std::ceil(-earliest_s * sample_rate_hz), kMostSamples));
}

}  // namespace knell::postmerger
