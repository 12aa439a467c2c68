#pragma once

#include <cstdint>
#include <optional>

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/noise.hpp"
#include "lib/math/fourier.hpp"

namespace knell::postmerger {

struct Instrument {
  detector::NoiseTable noise;
  detector::Response response;
};

struct Injection {
  detector::Band band;  ///< The segment, and the bins that count towards the SNR.
  Span<const Instrument> instruments;
  /// The factor on the waveform: the distance at which it is given over the distance wanted.
  double scale = 1;
  /// If set, the factor is whatever gives this SNR.
  std::optional<double> network_snr = std::nullopt;
  /// Unset for no noise. An instrument's noise depends on this and its place in the list.
  std::optional<std::uint64_t> noise_seed = std::nullopt;
};

struct Injected {
  double scale = 0;
  double network_snr = 0;
};

size_t injection_scratch_size(const Injection& injection);

/// Scales `waveform` in place, and writes one segment for each instrument to a row of `strain`.
///
/// The waveform is h+ + i hx for half a segment from the merger on, from `resample_from_merger` or
/// `waveform`. The segments are periodic, so they need Window::kNone. Signal and noise are not
/// limited to the band. kOutOfRange if a noise table does not cover the band; kInvalidArgument for
/// a negative scale or SNR, or an SNR asked of a waveform with no power in the band.
Result<Injected> inject(const Injection& injection, Span<Complex> waveform, Fourier& fourier,
                        Arena scratch, Rows<double> strain);

}  // namespace knell::postmerger
