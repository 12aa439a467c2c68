#include "lib/sampler/mixture_step.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::sampler {
namespace {

/// Local steps have sizes between this and 1, since a mixture's component may be far wider than
/// the conditional that is being sampled.
constexpr double kSmallestStep = 0.03;

}  // namespace

void MixtureStep::propose(const GaussianMixture& mixture, Reach reach, Rows<double> points,
                          Span<Random> streams) {
  count_ = points.count();
  std::array<double, kMaxGroupSize> uniforms{};
  std::array<std::uint32_t, kMaxGroupSize> components{};
  for (size_t i = 0; i < count_; ++i) uniforms[i] = streams[i].uniform();
  mixture.evaluate(points, absl::MakeSpan(current_), uniforms, absl::MakeSpan(components));
  for (size_t i = 0; i < count_; ++i) {
    std::array<double, GaussianMixture::kMaxDimension> storage;
    const Span<double> noise(storage.data(), points.width());
    streams[i].fill_normal(noise);
    if (reach == Reach::kJump) {
      mixture.step(mixture.pick(uniforms[i]), 1, noise, points[i]);
    } else {
      const double size = kSmallestStep + (1 - kSmallestStep) * math::square(streams[i].uniform());
      mixture.step(components[i], size, noise, points[i]);
    }
  }
  mixture.evaluate(points, absl::MakeSpan(proposed_));
}

std::array<bool, kMaxGroupSize> MixtureStep::decide(Span<const double> current,
                                                    Span<const double> proposed,
                                                    Span<Random> streams) {
  std::array<double, kMaxGroupSize> thresholds{};
  for (size_t i = 0; i < count_; ++i) thresholds[i] = streams[i].uniform();
  math::log({thresholds.data(), count_}, absl::MakeSpan(thresholds));
  std::array<bool, kMaxGroupSize> accepted{};
  for (size_t i = 0; i < count_; ++i) {
    current_[i] = current[i] - current_[i];
    proposed_[i] = proposed[i] - proposed_[i];
    if (!std::isfinite(current_[i])) current_[i] = math::kInfinity;
    if (!std::isfinite(proposed_[i])) proposed_[i] = -math::kInfinity;
    accepted[i] = thresholds[i] < proposed_[i] - current_[i];
  }
  return accepted;
}

void MixtureStep::report(Jumps jumps, size_t first) const {
  std::copy_n(current_.begin(), count_, &jumps.current_log_weights[first]);
  std::copy_n(proposed_.begin(), count_, &jumps.proposed_log_weights[first]);
}

}  // namespace knell::sampler
