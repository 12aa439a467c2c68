#include "lib/mbhb/flow_scope.hpp"

#include <cmath>

#include "lib/mbhb/priors.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kInstrumentLevels = 4;
constexpr size_t kConfusionLevels = 8;
/// A PSD may be this much outside the levels. It is far above the error of their interpolation.
constexpr double kNoiseTolerance = 1.1;

/// Without the TDI generation's factor.
double smooth_psd(const detector::TdiNoise& noise, double frequency_hz) {
  const Complex factor =
      detector::tdi_factor(noise.mission.constellation, noise.tdi_generation, frequency_hz);
  return noise.psd_ae(frequency_hz) / std::norm(factor);
}

}  // namespace

size_t FlowScope::node_count() const {
  return static_cast<size_t>(math::log(maximum_hz / minimum_hz) / kNodeStep);
}

double FlowScope::node_hz(size_t index) const {
  return maximum_hz * math::exp(-kNodeStep * (static_cast<double>(node_count() - index) - 0.5));
}

double FlowScope::usable_lead_s(bool is_windowed) const {
  const double shortest_s = lead_s + priors[kCoalescenceTime].value_at(-5);
  if (!is_windowed) return shortest_s;
  const Window window = {0, duration_s};
  return shortest_s - detector::kAstronomicalUnitS - window.rise_s() - 3 * window.sigma_s();
}

std::array<Prior, kParameterCount> FlowScope::training_priors() const {
  std::array<Prior, kParameterCount> wider = priors;
  wider[kDistance].minimum /= distance_margin;
  wider[kDistance].maximum *= distance_margin;
  return wider[kDistance].validate().ok() ? wider : priors;
}

std::optional<Parameter> FlowScope::unlearnable_parameter() const {
  for (size_t d = 0; d < kParameterCount; ++d) {
    const bool is_angle = d > kCoalescenceTime && d != kDistance;
    if (priors[d].kind == Prior::Kind::kFixed || (is_angle && priors[d] != kPaperPriors[d])) {
      return static_cast<Parameter>(d);
    }
  }
  return std::nullopt;
}

std::optional<FlowScope::Misfit> FlowScope::noise_misfit(double frequency_hz, double psd) const {
  const double place = math::log(frequency_hz / node_hz(0)) / kNodeStep;
  if (place < 0 || place >= static_cast<double>(psd_per_hz.width() - 1)) return std::nullopt;
  const auto node = static_cast<size_t>(place);
  Range known = {math::kInfinity, 0};
  for (size_t level = 0; level < psd_per_hz.count(); ++level) {
    const Span<const double> nodes = psd_per_hz[level];
    const double between = std::lerp(nodes[node], nodes[node + 1], place - std::floor(place));
    known = {std::min(known.minimum, between), std::max(known.maximum, between)};
  }
  const double ratio = psd / std::clamp(psd, known.minimum, known.maximum);
  if (std::max(ratio, 1 / ratio) > kNoiseTolerance) return Misfit{frequency_hz, ratio};
  return std::nullopt;
}

std::optional<FlowScope::Misfit> FlowScope::noise_misfit(const Likelihood& likelihood) const {
  for (const Bin& bin : likelihood.bins()) {
    const double psd = 4 / (likelihood.duration_s() * bin.weight);
    if (const auto misfit = noise_misfit(bin.frequency_hz, psd)) return misfit;
  }
  return std::nullopt;
}

std::optional<FlowScope::Misfit> FlowScope::noise_misfit(const detector::TdiNoise& noise) const {
  const double first_bin = std::ceil(node_hz(0) * duration_s);
  const double last_hz = node_hz(node_count() - 1);
  for (size_t i = 0; i < Observation::kMaxBinCount; ++i) {
    const double frequency_hz = (first_bin + static_cast<double>(i)) / duration_s;
    if (frequency_hz > last_hz) break;
    if (const auto misfit = noise_misfit(frequency_hz, smooth_psd(noise, frequency_hz))) {
      return misfit;
    }
  }
  return std::nullopt;
}

size_t noise_level_count(const detector::TdiNoise& noise) {
  const bool varies = !noise.table && detector::confusion_years(noise.mission);
  return varies ? kInstrumentLevels + kConfusionLevels : 1;
}

Status tabulate_noise(detector::TdiNoise noise, const FlowScope& scope, Rows<double> psd_per_hz) {
  const auto years = detector::confusion_years(noise.mission);
  for (size_t level = 0; level < psd_per_hz.count(); ++level) {
    if (years && psd_per_hz.count() > 1) {
      const double share = static_cast<double>(level) / (kConfusionLevels - 1);
      const double span = years->minimum * math::pow(years->maximum / years->minimum, share);
      noise.confusion_years = level < kConfusionLevels ? std::min(span, years->maximum) : 0;
    }
    for (size_t i = 0; i < psd_per_hz.width(); ++i) {
      const double frequency_hz = scope.node_hz(i);
      if (!noise.covers(frequency_hz)) return Error::kOutOfRange;
      psd_per_hz[level][i] = smooth_psd(noise, frequency_hz);
    }
  }
  return Ok{};
}

}  // namespace knell::mbhb
