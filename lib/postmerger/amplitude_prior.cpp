#include "lib/postmerger/amplitude_prior.hpp"

#include <array>
#include <cmath>

namespace knell::postmerger {
namespace {

/// Users write 3.14 or 3.1416 for pi. A sliver of phase beyond one turn changes no result.
constexpr double kTurnTolerance = 0.01;

/// The mean and the standard deviation of log10 (s / |c|), which has a Gumbel distribution.
constexpr double kMeanOffset = 0.125;
constexpr double kOffsetSpread = 0.279;

/// The values at z = -reach and z = reach.
std::array<double, 2> span_of(const Prior& prior, double reach) {
  std::array<double, 2> ends = {-reach, reach};
  prior.from_normal(absl::MakeSpan(ends));
  return ends;
}

std::array<double, 2> support_of(const Prior& prior) {
  return std::isfinite(prior.maximum - prior.minimum) ? std::array{prior.minimum, prior.maximum}
                                                      : span_of(prior, 5);
}

bool is_uniform(const Prior& prior) {
  return prior.kind == Prior::Kind::kUniform || prior.kind == Prior::Kind::kPeriodic;
}

}  // namespace

bool AmplitudePrior::applies_to(Span<const Prior> priors) {
  const auto [lowest, highest] = support_of(priors[kPhase]);
  return priors[kLog10Amplitude].kind != Prior::Kind::kFixed && highest > lowest &&
         highest - lowest < math::kTwoPi + kTurnTolerance;
}

bool AmplitudePrior::is_flat(Span<const Prior> priors) {
  const double phase_range = priors[kPhase].maximum - priors[kPhase].minimum;
  return is_uniform(priors[kLog10Amplitude]) && is_uniform(priors[kPhase]) &&
         std::abs(phase_range - math::kTwoPi) < 1e-12;
}

AmplitudePrior::AmplitudePrior(Span<const Prior> priors, double strain_unit)
    : amplitude_(priors[kLog10Amplitude]),
      phase_(priors[kPhase]),
      flat_(is_flat(priors)),
      log10_unit_(math::log10(strain_unit)) {
  const auto [low, high] = span_of(amplitude_, 1);
  scale_centre_ = (low + high) / 2 + kMeanOffset;
  scale_spread_ = std::sqrt(math::square((high - low) / 2) + math::square(kOffsetSpread));
  if (flat_) {
    min_power_ = math::exp10(2 * (amplitude_.minimum - log10_unit_));
    max_power_ = math::exp10(2 * (amplitude_.maximum - log10_unit_));
    flat_log_factor_ = math::log(scale_spread_ / (amplitude_.maximum - amplitude_.minimum));
  }
}

void AmplitudePrior::draw_scale_coordinates(Span<const double> log10_amplitudes,
                                            Span<double> uniforms) const {
  math::log(uniforms, uniforms);
  for (double& value : uniforms) value = -value;
  math::log(uniforms, uniforms);
  for (size_t i = 0; i < uniforms.size(); ++i) {
    uniforms[i] = scale_coordinate(log10_amplitudes[i] - uniforms[i] / (2 * math::kLn10));
  }
}

void AmplitudePrior::to_widths(Span<double> scale_coordinates) const {
  for (double& value : scale_coordinates) {
    value = math::kLn10 * (log10_scale(value) - log10_unit_) - std::numbers::ln2 / 2;
  }
  math::exp(scale_coordinates, scale_coordinates);
}

double AmplitudePrior::loud_width() const {
  return math::exp10(span_of(amplitude_, 2)[1] - log10_unit_) / 2;
}

Prior AmplitudePrior::guess_scale_coordinate(Complex c) const {
  if (c == Complex()) return Prior::normal(-0.6, 0.5);
  return Prior::normal(scale_coordinate(log10_amplitude(c) + kMeanOffset),
                       1.1 * kOffsetSpread / scale_spread_);
}

double AmplitudePrior::log10_amplitude(Complex c) const {
  return math::log10(std::norm(c)) / 2 + log10_unit_;
}

double AmplitudePrior::phase(Complex c) const {
  const auto [lowest, highest] = support_of(phase_);
  return math::nearest_turn(math::atan2(c.imag(), c.real()), (lowest + highest) / 2);
}

double AmplitudePrior::general_log_factor(Complex c) const {
  return math::log(math::kTwoPi * scale_spread_) + amplitude_.log_density(log10_amplitude(c)) +
         phase_.log_density(phase(c));
}

}  // namespace knell::postmerger
