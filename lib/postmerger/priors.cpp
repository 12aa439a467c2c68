#include "lib/postmerger/priors.hpp"

#include <array>
#include <cmath>

namespace knell::postmerger {
namespace {

constexpr double kLowestHz = 1000;
constexpr double kPaperHighOffsetHz = 300;

/// The paper takes each relation's largest residual to be this many standard deviations.
constexpr double kResidualSigmas = 3;

/// Full general relativity scatters by 161 Hz about Eq. 4, and by 324 Hz at most. Three times this
/// width also holds the 120 Hz by which drift can part f_peak from the spectrum's maximum.
constexpr double kDefaultPeakSigmaHz = 170;

struct Gaussian {
  double mean_hz;
  double sigma_hz;

  [[nodiscard]] double at(double sigmas) const { return mean_hz + sigmas * sigma_hz; }
};

}  // namespace

std::array<Prior, kMaxOscillators> frequency_priors(const PriorSettings& settings,
                                                    const Frequencies& predicted) {
  const bool paper = settings.preset == Preset::kPaper;
  const Gaussian peak = {predicted.peak_hz,
                         paper ? kLargestResiduals.peak_hz / kResidualSigmas : kDefaultPeakSigmaHz};
  const Gaussian spiral = {predicted.spiral_hz, kLargestResiduals.spiral_hz / kResidualSigmas};
  const Gaussian two_minus_zero = {predicted.two_minus_zero_hz,
                                   kLargestResiduals.two_minus_zero_hz / kResidualSigmas};

  const double cut = settings.truncate_sigma.value_or(paper ? math::kInfinity : kResidualSigmas);
  const auto informed = [&](Gaussian f) {
    return Prior::normal(f.mean_hz, f.sigma_hz, f.at(-cut), f.at(cut));
  };
  // A secondary that the type makes weak is free to fit some other feature. By default that is one
  // below the peak, and `high` starts above the peak's range, so that neither swaps with `peak`.
  const auto roaming = [&](Gaussian f) {
    if (paper) return Prior::uniform(kLowestHz, kHighestHz);
    return Prior::uniform(std::min(kLowestHz, f.at(-kResidualSigmas)), spiral.at(kResidualSigmas));
  };
  const double peak_top_hz =
      peak.at(std::isinf(cut) ? kResidualSigmas : std::max(cut, kResidualSigmas));
  const double high_start_hz = paper ? peak.mean_hz + kPaperHighOffsetHz : peak_top_hz;

  const SpectralType type = settings.spectral_type;
  const bool weak_spiral = type == SpectralType::kI || type == SpectralType::kIb;
  return {informed(peak), weak_spiral ? roaming(spiral) : informed(spiral),
          type == SpectralType::kIII ? roaming(two_minus_zero) : informed(two_minus_zero),
          Prior::uniform(high_start_hz, kHighestHz)};
}

std::array<Prior, kFieldCount> oscillator_priors(const Prior& frequency) {
  std::array<Prior, kFieldCount> fields;
  fields[kLog10Amplitude] = Prior::uniform(-24, -19);
  fields[kLog10DampingTime] = Prior::uniform(-4, 0);
  fields[kFrequency] = frequency;
  fields[kDrift] = Prior::uniform(-6.4, 6.4);
  fields[kPhase] = Prior::periodic(-math::kPi, math::kPi);
  return fields;
}

Status make_priors(const PriorSettings& settings, Span<const Oscillator> oscillators,
                   Span<Prior> priors) {
  if (!is_point_size(priors.size()) || priors.size() != kFieldCount * oscillators.size()) {
    return Error::kSizeMismatch;
  }
  KNELL_TRY(settings.binary.validate());
  if (settings.truncate_sigma && !(*settings.truncate_sigma > 0)) return Error::kInvalidArgument;
  const Frequencies predicted = predicted_frequencies(settings.binary);
  // Wherever one of the three is negative, this one is.
  if (!(predicted.two_minus_zero_hz > 0)) return Error::kOutOfRange;

  const std::array frequencies = frequency_priors(settings, predicted);
  for (size_t j = 0; j < oscillators.size(); ++j) {
    if (std::ranges::count(oscillators, oscillators[j]) > 1) return Error::kInvalidArgument;
    const Prior& frequency = frequencies[static_cast<size_t>(oscillators[j])];
    if (!frequency.validate().ok()) return Error::kOutOfRange;
    copy(oscillator_priors(frequency), priors.subspan(j * kFieldCount));
  }
  return Ok{};
}

}  // namespace knell::postmerger
