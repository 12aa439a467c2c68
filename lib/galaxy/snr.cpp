#include "lib/galaxy/snr.hpp"

namespace knell::galaxy {
namespace {

using math::square;

/// The power has harmonics of the year up to the eighth, which these times average exactly over
/// whole years. TianQin's is nearly constant.
constexpr double kTimesPerYear = 32;

Times midpoints(double years) {
  const size_t count =
      round_up(static_cast<size_t>(std::ceil(kTimesPerYear * years)), kTimesPerBlock);
  const double step_s = years * detector::kYearS / static_cast<double>(count);
  return {step_s / 2, step_s, count};
}

}  // namespace

SnrMeter::SnrMeter(const detector::TdiNoise& noise, const detector::Constellation& constellation,
                   double mission_years)
    : instrument_(constellation, noise.tdi_generation),
      mission_s_(mission_years * detector::kYearS),
      times_(midpoints(mission_years)) {
  for (int node = 0; node < static_cast<int>(inverse_psd_hz_.size()); ++node) {
    const double fraction = static_cast<double>(node % kNodesPerOctave) / kNodesPerOctave;
    const double f = std::ldexp(1 + fraction, node / kNodesPerOctave - kOctaveCount);
    if (!noise.covers(f)) continue;
    const Complex factor = detector::tdi_factor(constellation, noise.tdi_generation, f);
    inverse_psd_hz_[node] = std::norm(factor) / noise.psd_ae(f);
  }
}

double SnrMeter::middle_frequency_hz(const Binary& binary) const {
  return std::clamp(frequency_at(binary, mission_s_ / 2), kDomain[kFrequency].minimum, 0.999);
}

// A real sinusoid of amplitude a has SNR^2 = a^2 T / S.
double SnrMeter::squared_snr_per_power(double frequency_hz) const {
  int exponent = 0;
  const double fraction = 2 * std::frexp(frequency_hz, &exponent) - 1;
  const double place = (exponent - 1 + kOctaveCount + fraction) * kNodesPerOctave;
  const auto node = static_cast<size_t>(place);
  const double share = place - static_cast<double>(node);
  return mission_s_ * ((1 - share) * inverse_psd_hz_[node] + share * inverse_psd_hz_[node + 1]);
}

double SnrMeter::snr(const Binary& binary) const {
  return std::sqrt(mean_power(instrument_, binary, times_) *
                   squared_snr_per_power(middle_frequency_hz(binary)));
}

// With u = 2 pi f L, no link's amplitude is over u A. Each of X, Y and Z has four links.
bool SnrMeter::exceeds(const Binary& binary, double threshold) const {
  const double frequency_hz = middle_frequency_hz(binary);
  const double link = math::kTwoPi * frequency_hz * instrument_.view.arm_s * binary[kAmplitude];
  const double most_power = 3 * square(4 * link);
  return most_power * squared_snr_per_power(frequency_hz) > square(threshold) &&
         snr(binary) > threshold;
}

}  // namespace knell::galaxy
