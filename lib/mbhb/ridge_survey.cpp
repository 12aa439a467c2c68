#include "lib/mbhb/ridge_survey.hpp"

#include <cmath>

#include "lib/math/linear.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kWaves = 4;
constexpr size_t kProbesPerWave = 32;
constexpr size_t kMaxPoints = 1 + kWaves * kProbesPerWave;

/// How far a probe is pulled from its parent, and how tightly, in the mode's standard deviations.
constexpr double kReach = 2;
constexpr double kTetherWidth = 0.3;

/// The ridge ends where the posterior has fallen by this much in its logarithm.
constexpr double kDepth = 12;

/// The points spread over about twice the posterior's width.
constexpr double kWideningShare = 0.15;

}  // namespace

RidgeSurvey::RidgeSurvey(Arena& arena)
    : probes_(arena.take<Probe>(kProbesPerWave)),
      points_(arena.take<Point>(kMaxPoints)),
      coordinates_(arena.take_rows<double>(kMaxPoints, kShapeCount)) {}

Rows<const double> RidgeSurvey::run(const LocalOptimiser& optimiser, const Point& point,
                                    const sampler::Mode& mode, Random& random, Executor& executor) {
  points_[0] = point;
  copy(mode.mean().first(kShapeCount), coordinates_[0]);
  size_t count = 1;
  for (size_t wave = 0; wave < kWaves; ++wave) {
    for (Probe& probe : probes_) {
      const size_t parent = random.below(count);
      probe.point = points_[parent];
      for (size_t k = 0; k < Ridge::kLoose.size(); ++k) {
        const double sigma = std::sqrt(mode.covariance(Ridge::kLoose[k], Ridge::kLoose[k]));
        probe.tether.target[k] =
            coordinates_[parent][Ridge::kLoose[k]] + kReach * sigma * random.normal();
        probe.tether.inverse_width[k] = 1 / (kTetherWidth * sigma);
      }
    }
    executor.run(probes_.size(), [&](size_t i, size_t) {
      probes_[i].mode = optimiser.tethered(probes_[i].tether).climb(probes_[i].point);
    });
    for (const Probe& probe : probes_) {
      // The tether's own cost is no part of the posterior.
      double log_mass = probe.mode.log_mass - 2 * math::log(kTetherWidth);
      for (size_t k = 0; k < Ridge::kLoose.size() && log_mass > -math::kInfinity; ++k) {
        const double stretch = probe.mode.mean()[Ridge::kLoose[k]] - probe.tether.target[k];
        log_mass += math::square(stretch * probe.tether.inverse_width[k]) / 2;
      }
      if (!(log_mass > mode.log_mass - kDepth)) continue;
      points_[count] = probe.point;
      copy(probe.mode.mean().first(kShapeCount), coordinates_[count++]);
    }
  }
  return coordinates_.slice(0, count);
}

void widen_along_ridge(Rows<const double> on_ridge, sampler::Mode& mode) {
  std::array<double, kMaxPoints> weights{};
  fill(weights, 1.0);
  std::array<double, kShapeCount> mean{};
  std::array<double, kShapeCount * kShapeCount> spread{};
  math::weighted_moments(on_ridge, {weights.data(), on_ridge.count()}, absl::MakeSpan(mean),
                         {spread.data(), kShapeCount, kShapeCount});

  sampler::Mode wider = mode;
  for (size_t i = 0; i < kCollapsedCount; ++i) {
    for (size_t j = 0; j < kCollapsedCount; ++j) wider.factor()[i][j] = mode.covariance(i, j);
  }
  for (const size_t i : Ridge::kLoose) {
    for (const size_t j : Ridge::kLoose) {
      wider.factor()[i][j] += kWideningShare * spread[i * kShapeCount + j];
    }
  }
  if (math::cholesky_in_place(wider.factor()).ok()) mode = wider;
}

}  // namespace knell::mbhb
