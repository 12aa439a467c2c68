#include "lib/sampler/preconditioner.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "lib/math/statistics.hpp"
#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::sampler {
namespace {

constexpr size_t kCount = 4000;

/// Turns standard normal values into a point of some distribution, in place.
using Shape = std::function<void(Span<double>)>;

std::vector<double> draw(size_t dimension, const Shape& shape, std::uint64_t seed) {
  std::vector<double> points(kCount * dimension);
  Random({seed, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(points));
  for (size_t n = 0; n < kCount; ++n) shape({&points[n * dimension], dimension});
  return points;
}

struct Proposals {
  std::vector<double> points, current_log_ratio, log_ratio;
  bool operator==(const Proposals&) const = default;
};

class Fitted {
 public:
  explicit Fitted(const std::vector<Prior>& priors, size_t workers = 1)
      : dimension_(priors.size()),
        executor_(workers),
        workspace_(Arena::measure(
            [&](Arena& arena) { return Preconditioner(arena, dimension_, kCount, workers); })),
        preconditioner_(workspace_.arena(), dimension_, kCount, workers) {
    preconditioner_.initialise(priors, 1);
  }

  void fit(const Shape& shape, std::uint64_t iteration = 0) {
    const std::vector<double> points = draw(dimension_, shape, 100 + iteration);
    const std::vector<double> weights(kCount, 1.0 / kCount);
    std::vector<std::uint32_t> groups(kCount);
    std::iota(groups.begin(), groups.end(), 0);
    preconditioner_.fit({points.data(), kCount, dimension_}, weights, groups, {1, iteration},
                        executor_);
  }

  Proposals propose(const std::vector<double>& from, double step_size) {
    Proposals result{from, std::vector<double>(kCount), std::vector<double>(kCount)};
    const Rows<const double> current(from.data(), kCount, dimension_);
    preconditioner_.evaluate(current, absl::MakeSpan(result.current_log_ratio), executor_);
    preconditioner_.propose(current, std::vector(kCount, step_size), {1, ++proposals_},
                            {result.points.data(), kCount, dimension_},
                            absl::MakeSpan(result.log_ratio), executor_);
    return result;
  }

  /// The mean of ln(q / prior) on fresh points, which is at most their information gain.
  double information(const Shape& shape) {
    return -math::mean(propose(draw(dimension_, shape, 2), 1).current_log_ratio);
  }

  Preconditioner& preconditioner() { return preconditioner_; }

 private:
  size_t dimension_;
  testing::ShuffledExecutor executor_;
  testing::Workspace workspace_;
  Preconditioner preconditioner_;
  std::uint64_t proposals_ = 0;
};

std::vector<Prior> normal_priors(size_t dimension) { return {dimension, Prior::normal(0, 1)}; }

void unchanged(Span<double> /*point*/) {}

void banana(Span<double> z) { z[1] = 0.4 * (z[0] * z[0] - 1) + 0.1 * z[1]; }

/// A peak of width 0.01 turns that straddles u = 0 in the first coordinate.
void split_peak(Span<double> z) {
  z[0] = math::normal_quantile(0.01 * z[0] - std::floor(0.01 * z[0]));
}

TEST(Preconditioner, StartsCloseToThePrior) {
  for (const size_t dimension : {1, 5, 40}) {
    EXPECT_NEAR(Fitted(normal_priors(dimension)).information(unchanged), 0, 0.04) << dimension;
  }
}

TEST(Preconditioner, FitsAVeryNarrowAndCorrelatedNormal) {
  constexpr double kWidth = 1e-6;
  const double thinness = std::sqrt(1 - math::square(0.99999));
  const Shape needle = [&](Span<double> z) {
    z[1] = 1 + kWidth * (0.99999 * z[0] + thinness * z[1]);
    z[0] = 1 + kWidth * z[0];
  };
  Fitted fitted(normal_priors(2));
  fitted.fit(needle);
  EXPECT_NEAR(fitted.information(needle), -std::log(kWidth * kWidth * thinness), 0.08);
}

TEST(Preconditioner, LearnsACurvedRidge) {
  // The ridge has unit variance along it and 0.01 across; its second coordinate has variance 0.33.
  const Shape swapped = [](Span<double> z) {
    banana(z);
    std::swap(z[0], z[1]);
  };
  for (const Shape& shape : {Shape(banana), swapped}) {
    Fitted fitted(normal_priors(2));
    fitted.fit(shape);
    EXPECT_NEAR(fitted.information(shape), -std::log(0.1) + (0.33 - 1) / 2, 0.08);
  }
}

TEST(Preconditioner, HealsAPeakOnAPeriodicCut) {
  Fitted fitted({Prior::periodic(0, 1)});
  fitted.fit(split_peak);
  EXPECT_NEAR(fitted.information(split_peak), -std::log(0.01) - math::kLogSqrtTwoPi - 0.5, 0.05);
}

TEST(Preconditioner, IndependentDrawsWeighTheEvidence) {
  // The likelihood is 1 within 0.01 turns of the cut, so Z = 0.02.
  Fitted fitted({Prior::periodic(0, 1), Prior::fixed(3), Prior::uniform(0, 1)});
  fitted.fit(split_peak);
  const Proposals draws = fitted.propose(draw(3, unchanged, 3), 1);
  double evidence = 0;
  for (size_t n = 0; n < kCount; ++n) {
    const double u = math::normal_cdf(draws.points[3 * n]);
    if (std::min(u, 1 - u) < 0.01) evidence += std::exp(draws.log_ratio[n]) / kCount;
  }
  EXPECT_NEAR(evidence, 0.02, 0.001);
}

TEST(Preconditioner, GivesAPointTheSameRatioComingAndGoing) {
  Fitted fitted({Prior::normal(0, 1), Prior::normal(0, 1), Prior::fixed(0)});
  fitted.fit(banana);
  const Proposals there = fitted.propose(draw(3, banana, 3), 0.5);
  const Proposals back = fitted.propose(there.points, 0.5);
  for (size_t n = 0; n < kCount; ++n) {
    ASSERT_NEAR(back.current_log_ratio[n], there.log_ratio[n], 2e-3);
  }
}

TEST(Preconditioner, SurvivesDegenerateSetsAndAllFixedParameters) {
  const std::vector<Shape> shapes = {[](Span<double> z) { fill(z, 0.25); },
                                     [](Span<double> z) { fill(z, double{z[0]}); }};
  for (const std::vector<Prior>& priors : {normal_priors(3), std::vector(3, Prior::fixed(1))}) {
    for (const Shape& shape : shapes) {
      Fitted fitted(priors);
      fitted.fit(shape);
      const std::vector<double> start = draw(3, shape, 3);
      const Proposals proposals = fitted.propose(start, 0.5);
      EXPECT_NE(proposals.points, start);
      EXPECT_TRUE(std::isfinite(math::sum(proposals.points)));
      EXPECT_TRUE(std::isfinite(math::sum(proposals.current_log_ratio)));
    }
  }
}

Proposals fit_and_propose(size_t workers) {
  Fitted fitted({Prior::normal(0, 1), Prior::periodic(0, 1), Prior::uniform(0, 1)}, workers);
  fitted.fit(banana);
  return fitted.propose(draw(3, banana, 3), 0.5);
}

TEST(Preconditioner, BitsDependOnNeitherWorkersNorVectorWidth) {
  EXPECT_TRUE(fit_and_propose(1) == fit_and_propose(3));
  testing::expect_same_on_all_fma_targets([] { return fit_and_propose(1); });
}

TEST(Preconditioner, ItsVisitedStateResumesIt) {
  const std::vector<Prior> priors = {Prior::normal(0, 1), Prior::periodic(0, 1)};
  Fitted original(priors);
  Fitted resumed(priors, 2);
  original.fit(banana);
  std::vector<Span<std::byte>> sections;
  original.preconditioner().visit_state(
      [&](const char*, Span<std::byte> bytes) { sections.push_back(bytes); });
  size_t next = 0;
  resumed.preconditioner().visit_state(
      [&](const char*, Span<std::byte> bytes) { copy(sections.at(next++), bytes); });
  const std::vector<double> start = draw(2, banana, 3);
  EXPECT_TRUE(original.propose(start, 0.5) == resumed.propose(start, 0.5));
  original.fit(banana, 1);
  resumed.fit(banana, 1);
  EXPECT_TRUE(original.propose(start, 0.5) == resumed.propose(start, 0.5));
}

}  // namespace
}  // namespace knell::sampler
