#pragma once

#include "lib/detector/tdi_noise.hpp"
#include "lib/galaxy/response.hpp"

namespace knell::galaxy {

/// The optimal SNR in A and E of binaries inside kDomain, over a mission that starts at t = 0.
class SnrMeter {
 public:
  /// The noise is valid, and is not kept. Where it has no value, a binary has no SNR.
  SnrMeter(const detector::TdiNoise& noise, const detector::Constellation& constellation,
           double mission_years);

  [[nodiscard]] double snr(const Binary& binary) const;

  /// Whether snr(binary) > threshold, which for most binaries a bound settles.
  [[nodiscard]] bool exceeds(const Binary& binary, double threshold) const;

 private:
  static constexpr int kOctaveCount = 24;  ///< Down from 1 Hz.
  static constexpr int kNodesPerOctave = 128;

  [[nodiscard]] double middle_frequency_hz(const Binary& binary) const;
  [[nodiscard]] double squared_snr_per_power(double frequency_hz) const;

  Instrument instrument_;
  double mission_s_;
  Times times_;
  /// The inverse PSD without the TDI factor, at nodes that are even within each octave.
  std::array<double, kOctaveCount * kNodesPerOctave + 1> inverse_psd_hz_{};
};

}  // namespace knell::galaxy
