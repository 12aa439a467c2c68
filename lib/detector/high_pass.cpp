#include "lib/detector/high_pass.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

constexpr double kSettlingEFolds = 23;

/// The analogue frequency that the bilinear transform maps to this one.
double warp(double frequency) {
  const Complex half_angle = math::phasor(frequency / 2);
  return half_angle.imag() / half_angle.real();
}

/// The analogue filter is the product over its sections of s^2 / (s^2 + 2 damping s + 1).
double damping(int section) {
  return math::sin(math::kPi * (2 * section + 1) / (2 * HighPass::kOrder));
}

}  // namespace

HighPass::HighPass(double corner) : warped_corner_(warp(corner)) {
  const double slowest_decay = damping(0) * math::sin(math::kTwoPi * corner);
  settling_samples_ = static_cast<size_t>(std::ceil(kSettlingEFolds / slowest_decay));
}

void HighPass::apply(Span<double> series) const {
  for (int pass = 0; pass < 2; ++pass) {
    pass_forwards(series);
    std::reverse(series.begin(), series.end());
  }
}

double HighPass::gain(double frequency) const {
  return 1 / (1 + math::pow(warped_corner_ / warp(frequency), 2 * kOrder));
}

void HighPass::pass_forwards(Span<double> series) const {
  const double k = warped_corner_;
  for (int section = 0; section < kOrder / 2; ++section) {
    // y (1 + a1 / z + a2 / z^2) = b0 x (1 - 1 / z)^2, in transposed direct form II.
    const double friction = 2 * damping(section) * k;
    const double b0 = 1 / (1 + friction + k * k);
    const double a1 = 2 * (k * k - 1) * b0;
    const double a2 = (1 - friction + k * k) * b0;
    double next = 0;
    double after_next = 0;
    for (double& sample : series) {
      const double input = b0 * sample;
      sample = input + next;
      next = after_next - 2 * input - a1 * sample;
      after_next = input - a2 * sample;
    }
  }
}

}  // namespace knell::detector
