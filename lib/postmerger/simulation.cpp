#include "lib/postmerger/simulation.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"
#include "lib/math/spline.hpp"

namespace knell::postmerger {

// From the sine of the angle, so that a change of sign does not pass for half a turn.
double turning_frequency_hz(const Simulation& simulation, size_t index) {
  const Complex h = simulation.strain[index];
  const Complex next = simulation.strain[index + 1];
  const double lengths = std::sqrt(std::norm(h)) * std::sqrt(std::norm(next));
  if (lengths == 0) return 0;
  const double sine = (h.real() * next.imag() - h.imag() * next.real()) / lengths;
  return sine / math::kTwoPi / (simulation.time_s[index + 1] - simulation.time_s[index]);
}

Result<size_t> merger_index(const Simulation& simulation) {
  if (simulation.time_s.size() != simulation.strain.size()) return Error::kSizeMismatch;
  Result<size_t> merger = Error::kOutOfRange;
  double largest = 0;
  for (size_t i = 0; i + 1 < simulation.strain.size(); ++i) {
    const double here = std::norm(simulation.strain[i]);
    if (here > largest && std::abs(turning_frequency_hz(simulation, i)) > kMinMergerFrequencyHz) {
      largest = here;
      merger = i;
    }
  }
  return merger;
}

size_t resampling_scratch_size(const Simulation& simulation) {
  return Arena::measure(
      [&](Arena& arena) { return math::CubicSpline(simulation.time_s.size(), arena); });
}

Status resample_from_merger(const Simulation& simulation, double sample_rate_hz, Arena scratch,
                            Span<Complex> waveform) {
  if (!(sample_rate_hz >= kMinResamplingRateHz)) return Error::kOutOfRange;
  math::CubicSpline spline(simulation.time_s.size(), scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  KNELL_TRY(spline.fit(simulation.time_s, simulation.strain));
  const Result<size_t> merger = merger_index(simulation);
  KNELL_TRY(merger);
  for (size_t n = 0; n < waveform.size(); ++n) {
    const double t = simulation.time_s[*merger] + static_cast<double>(n) / sample_rate_hz;
    waveform[n] = t <= simulation.time_s.back() ? spline(t) : Complex();
  }
  return Ok{};
}

}  // namespace knell::postmerger
