#include "lib/postmerger/waveform.hpp"

#include <array>
#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::postmerger {
namespace {

constexpr size_t kBatch = 64;

/// Adds one oscillator to at most kBatch samples, which start `first` samples after the merger.
void add_oscillator(Span<const double> oscillator, double sample_rate_hz, double first,
                    Span<Complex> strain) {
  const double log_amplitude = math::kLn10 * oscillator[kLog10Amplitude];
  const double damping_time_s = math::exp10(oscillator[kLog10DampingTime]);
  std::array<double, kBatch> envelope, cycles, cosine, sine;
  for (size_t i = 0; i < kBatch; ++i) {
    const double t = (first + static_cast<double>(i)) / sample_rate_hz;
    envelope[i] = log_amplitude - std::max(t, 0.0) / damping_time_s;
    cycles[i] = oscillator[kFrequency] * t * (1 + oscillator[kDrift] * t) +
                oscillator[kPhase] / math::kTwoPi;
  }
  math::exp(envelope, absl::MakeSpan(envelope));
  math::phasor(cycles, absl::MakeSpan(cosine), absl::MakeSpan(sine));
  for (size_t i = 0; i < strain.size(); ++i) strain[i] += envelope[i] * Complex(cosine[i], sine[i]);
}

}  // namespace

Status waveform(Span<const double> point, double sample_rate_hz, Span<Complex> strain) {
  if (!is_point_size(point.size())) return Error::kSizeMismatch;
  const bool finite =
      std::all_of(point.begin(), point.end(), [](double x) { return std::isfinite(x); });
  if (!finite || !(sample_rate_hz > 0)) return Error::kInvalidArgument;
  fill(strain, Complex());
  const double merger = has_merger_time(point.size()) ? point.back() * sample_rate_hz : 0;
  for (size_t offset = 0; offset < oscillator_part(point).size(); offset += kFieldCount) {
    for (size_t first = 0; first < strain.size(); first += kBatch) {
      add_oscillator(point.subspan(offset, kFieldCount), sample_rate_hz,
                     static_cast<double>(first) - merger, strain.subspan(first, kBatch));
    }
  }
  for (size_t n = 0; n < strain.size() && static_cast<double>(n) < merger; ++n) {
    strain[n] *= std::max(0.0, static_cast<double>(n + 1) - merger);
  }
  return Ok{};
}

}  // namespace knell::postmerger
