#pragma once

// The remnant's signal as damped oscillators that drift in frequency (Vretinaris et al.,
// arXiv:2501.11518, Eq. 2 and 3):
//
//   h+ + i hx = sum_j A_j exp(-t / T_j) exp(i [2 pi f_j t (1 + alpha_j t) + psi_j]),   t >= 0.

#include "lib/base/result.hpp"
#include "lib/base/span.hpp"

namespace knell::postmerger {

inline constexpr size_t kMaxOscillators = 4;

/// A point holds these for its first oscillator, then for its second, and so on. One more value may
/// follow: the *merger time*, in seconds after the segment's centre. Without it that is 0.
enum Field : size_t {
  kLog10Amplitude,    ///< log10 A
  kLog10DampingTime,  ///< log10 (T / s)
  kFrequency,         ///< f in Hz
  kDrift,             ///< alpha in 1/s
  kPhase,             ///< psi in radians
  kFieldCount,
};

/// Whether a point of this size describes 1 to kMaxOscillators oscillators.
constexpr bool is_point_size(size_t size) {
  return size >= kFieldCount && size % kFieldCount <= 1 && size / kFieldCount <= kMaxOscillators;
}

constexpr bool has_merger_time(size_t point_size) { return point_size % kFieldCount == 1; }

/// A point's values or priors, without the merger time's.
template <class T>
Span<T> oscillator_part(Span<T> point) {
  return point.first(point.size() / kFieldCount * kFieldCount);
}

/// Writes h+ + i hx at 0, 1 / sample_rate_hz, ... after the segment's centre. The sample before a
/// merger that falls between two gets a share of the signal, so that it is continuous in that time.
Status waveform(Span<const double> point, double sample_rate_hz, Span<Complex> strain);

}  // namespace knell::postmerger
