#include "lib/postmerger/time_search.hpp"

namespace knell::postmerger {
namespace {

/// The steps add up to 1.5 ms, and end near the time's error at SNR 50.
constexpr double kFirstStepS = 2e-4;
constexpr double kStepRatio = 0.88;
/// In the normal coordinate, for a prior that is narrower than those.
constexpr double kLongestStep = 0.5;

/// The products of the oscillators themselves, without their powers of t.
LinearModel linear_model_of(Span<const Projection> projections) {
  LinearModel linear{};
  for (size_t a = 0; a < 2 * projections.size() / kTimePowerCount; ++a) {
    const Projection& own = projections[a / 2 * kTimePowerCount];
    for (size_t b = 0; b <= a; ++b) {
      linear.gram[a][b] = own.partners[b / 2 * kTimePowerCount][a % 2][b % 2];
    }
  }
  return linear;
}

}  // namespace

TimeSearch::TimeSearch(const CollapsedModel& model, Rows<const double> starts)
    : model_(model), count_(starts.count()), step_s_(kFirstStepS) {
  gather(starts, model.time_coordinate(), best_);
  precision_.fill(1);
  for (size_t a = 0; a < 2 * model.oscillator_count(); ++a) {
    widths_[a].fill(model.amplitude_priors[a / 2].loud_width());
  }
}

PerLane<double> TimeSearch::times_s(PerLane<double> normal) const {
  model_.time_prior().from_normal(absl::MakeSpan(normal));
  return normal;
}

PerLane<double> TimeSearch::log_posterior(const PerLane<double>& normal,
                                          Span<const Span<float>> spectra,
                                          LinearModel& linear) const {
  const size_t oscillators = model_.oscillator_count();
  std::array<Span<float>, kMaxOscillators> plain;
  for (size_t j = 0; j < oscillators; ++j) plain[j] = spectra[j * kTimePowerCount];
  overlap_kept(model_.weights, times_s(normal), {plain.data(), oscillators},
               absl::MakeSpan(linear.overlaps));
  AmplitudeDraw draw{};
  draw_amplitudes(linear, 2 * oscillators, widths_, 1, {}, draw);
  for (size_t lane = 0; lane < count_; ++lane) {
    draw.log_marginal[lane] -= math::square(normal[lane]) / 2;
  }
  return draw.log_marginal;
}

void TimeSearch::try_times(Span<const Span<float>> spectra, Span<Projection> projections) {
  constexpr double kNudge = 0.01;
  PerLane<double> earlier = best_;
  PerLane<double> later = best_;
  for (double& z : later) z += kNudge;
  const PerLane<double> now_s = times_s(best_);
  const PerLane<double> nudged_s = times_s(later);
  for (size_t lane = 0; lane < count_; ++lane) {
    const double step = std::min(kLongestStep, step_s_ * kNudge / (nudged_s[lane] - now_s[lane]));
    earlier[lane] = best_[lane] - step;
    later[lane] = best_[lane] + step;
  }
  step_s_ *= kStepRatio;

  LinearModel linear = linear_model_of(projections);
  const PerLane<double> before = log_posterior(earlier, spectra, linear);
  const PerLane<double> here = log_posterior(best_, spectra, linear);
  const PerLane<double> after = log_posterior(later, spectra, linear);
  for (size_t lane = 0; lane < count_; ++lane) {
    const double side = before[lane] > after[lane] ? earlier[lane] : later[lane];
    trial_[lane] = std::max(before[lane], after[lane]) > here[lane] ? side : best_[lane];
    const double fall = 2 * here[lane] - before[lane] - after[lane];
    trial_precision_[lane] = std::max(1.0, fall / math::square(later[lane] - best_[lane]));
  }

  std::array<PerLane<double>, 2 * kMaxPartners> overlaps;
  overlap_kept(model_.weights, times_s(trial_), spectra, absl::MakeSpan(overlaps));
  for (size_t m = 0; m < projections.size(); ++m) {
    projections[m].data = {overlaps[2 * m], overlaps[2 * m + 1]};
  }
}

}  // namespace knell::postmerger
