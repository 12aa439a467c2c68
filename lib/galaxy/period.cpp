#include "lib/galaxy/period.hpp"

namespace knell::galaxy {
namespace {

/// How far the bell spreads a line to each side. Beyond that it leaves exp(-pi kBellBins).
constexpr double kBellBins = 4;

/// A band's centre is a multiple of this share of its width.
constexpr std::int32_t kBandsOverlapping = 8;

/// The highest order n at which the Bessel function J_n(phase) is over 1e-4, or a little more.
double sidebands(double phase_rad) { return phase_rad + 2.6 * std::sqrt(phase_rad) + 1.5; }

/// How far the orbit's Doppler shift and the antenna pattern spread a line to each side.
double modulation_hz(const mbhb::View& view, double frequency_hz) {
  const double omega = math::kTwoPi * std::abs(frequency_hz);
  const double pattern_harmonics = 4 + 2 * omega * view.arm_s;
  return sidebands(omega * detector::kAstronomicalUnitS) / detector::kYearS +
         pattern_harmonics / view.formation.period_s;
}

}  // namespace

// The "exponential of semicircle" of Barnett, Magland and af Klinteberg (2019).
double Period::bell(double share) {
  return math::exp(math::kPi * kBellBins * (2 * std::sqrt(share * (1 - share)) - 1));
}

std::optional<BinBand> Period::band_of(const Instrument& instrument, const Binary& binary) const {
  const double middle_hz = frequency_at(binary, start_s_ + length_s_ / 2);
  const double drift_hz = std::abs(binary[kFrequencyDerivative]) * length_s_ / 2;
  const double reach_hz = drift_hz + modulation_hz(instrument.view, std::abs(middle_hz) + drift_hz);
  const double least_bins =
      2 * (reach_hz * length_s_ + kBellBins) * kBandsOverlapping / (kBandsOverlapping - 1);
  if (least_bins > kMaxBandBins) return std::nullopt;

  // 16, 24, 32, 48, 64, 96 and so on.
  std::int32_t count = 16;
  while (count < least_bins) count = count % 3 == 0 ? count / 3 * 4 : count / 2 * 3;
  const std::int32_t spacing = count / kBandsOverlapping;
  const std::int32_t half = count / 2;
  const double centre = spacing * std::round(middle_hz * length_s_ / spacing);
  if (std::abs(centre) + half >= kMaxBins) return std::nullopt;
  return BinBand{static_cast<std::int32_t>(centre) - half, count};
}

}  // namespace knell::galaxy
