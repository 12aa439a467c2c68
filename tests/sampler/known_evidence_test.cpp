#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "tests/support/known_problems.hpp"

namespace knell::testing {
namespace {

/// Solves a problem with default settings, and checks its verdict and evidence.
Solution solve_and_check(const Problem& problem) {
  const Result<Solution> solution = solve(problem);
  if (!solution.ok()) {
    ADD_FAILURE() << "error " << static_cast<int>(solution.error());
    return {{}, {problem.priors.size(), {0.0, 0.0}}};
  }
  const sampler::Summary& summary = solution->summary;
  EXPECT_EQ(summary.verdict, sampler::Verdict::kConverged);
  EXPECT_GE(summary.effective_draws, 4096);
  EXPECT_LT(summary.log_evidence_error, 0.03);
  EXPECT_NEAR(summary.log_evidence, problem.log_evidence, 4 * summary.log_evidence_error);
  return *solution;
}

double fraction_below(const std::vector<double>& draws, double limit) {
  const auto count = std::count_if(draws.begin(), draws.end(), [&](double x) { return x < limit; });
  return static_cast<double>(count) / static_cast<double>(draws.size());
}

/// Four standard errors of a fraction, at 4096 effective draws.
double margin(double fraction) { return 4 * std::sqrt(fraction * (1 - fraction) / 4096); }

TEST(KnownEvidence, RosenbrockTakesFewerCallsForEachDrawThanPocoMc) {
  // pocoMC's published run took 51 456 calls for an effective size of 4096.
  const sampler::Summary summary = solve_and_check(rosenbrock()).summary;
  EXPECT_LT(static_cast<double>(summary.likelihood_calls) / summary.effective_draws,
            51456.0 / 4096);
}

TEST(KnownEvidence, EggboxWeighsItsModes) {
  // Of 12.5 modes, counting those on edges as halves and in corners as quarters, 1.25 lie at x = 0.
  const Solution solution = solve_and_check(eggbox());
  EXPECT_NEAR(fraction_below(solution.columns[0], math::kPi), 0.1, margin(0.1));
}

TEST(KnownEvidence, ShellsGetEqualShares) {
  for (const Problem& problem : known_problems()) {
    if (!problem.name.starts_with("shells")) continue;
    SCOPED_TRACE(problem.name);
    EXPECT_NEAR(fraction_below(solve_and_check(problem).columns[0], 0), 0.5, margin(0.5));
  }
}

TEST(KnownEvidence, UnequalModesGetTheirShares) {
  const Solution solution = solve_and_check(two_modes("unequal-modes", 0.15));
  EXPECT_NEAR(fraction_below(solution.columns[0], 0), 0.9, margin(0.9));
}

TEST(KnownEvidence, NarrowCorrelatedGaussianInThirtyDimensions) {
  for (const std::vector<double>& draws : solve_and_check(narrow_gaussian()).columns) {
    EXPECT_NEAR(std::sqrt(math::variance(draws)), 1e-3, 5e-5);
  }
}

TEST(KnownEvidence, ErrorsMatchTheScatterOverSeeds) {
  for (const Problem& problem : {half_gaussian(), shells(2, -1.74564), eggbox()}) {
    SCOPED_TRACE(problem.name);
    const Result<Calibration> result = calibrate(problem, 40);
    ASSERT_TRUE(result.ok());
    EXPECT_EQ(result->converged, 40);
    EXPECT_NEAR(result->bias, 0, 3.5 * result->bias_error);
    // The scatter of 40 values is itself uncertain by 11% or more.
    EXPECT_NEAR(result->scatter / result->reported_error, 1, 0.5);
  }
}

TEST(KnownEvidence, BothKindsOfZeroLikelihoodAreExcludedAlike) {
  const Solution solution = solve_and_check(half_gaussian());
  EXPECT_EQ(fraction_below(solution.columns[0], 0), 0);
  const Problem as_bilby_passes_it = half_gaussian(std::numeric_limits<double>::lowest());
  EXPECT_EQ(solve_and_check(as_bilby_passes_it).columns, solution.columns);
}

TEST(KnownEvidence, ZeroLikelihoodEverywhereIsAnErrorInBoundedCalls) {
  size_t calls = 0;
  const auto nothing = [&](Span<const double>) {
    ++calls;
    return -math::kInfinity;
  };
  const Result<Solution> solution = solve({"nothing", {Prior::uniform(0, 1)}, nothing});
  ASSERT_FALSE(solution.ok());
  EXPECT_EQ(solution.error(), Error::kNoFiniteLikelihood);
  EXPECT_LT(calls, 300'000);
}

TEST(KnownEvidence, FlatLikelihoodGivesThePrior) {
  const std::vector priors = {Prior::uniform(2, 6), Prior::log_uniform(1, 100), Prior::fixed(7),
                              Prior::normal(1, 2), Prior::periodic(0, 10)};
  const Solution solution = solve_and_check({"flat", priors, [](Span<const double>) { return 0; }});
  EXPECT_NEAR(fraction_below(solution.columns[0], 3), 0.25, margin(0.25));
  EXPECT_NEAR(fraction_below(solution.columns[1], 10), 0.5, margin(0.5));
  EXPECT_EQ(solution.columns[2], std::vector(solution.summary.draw_count, 7.0));
  EXPECT_NEAR(fraction_below(solution.columns[3], -1), 0.15866, margin(0.15866));
  EXPECT_NEAR(fraction_below(solution.columns[4], 1), 0.1, margin(0.1));
}

TEST(KnownEvidence, TopHatGivesItsVolume) {
  // Outside the ball the likelihood is zero, or a plateau too low to matter.
  for (const double outside : {-math::kInfinity, -100.0}) {
    const auto ball = [&](Span<const double> x) {
      return squared_distance(x, 1) < 1 ? 0 : outside;
    };
    const Solution solution = solve_and_check({"top-hat", std::vector(3, Prior::uniform(-3, 3)),
                                               ball, std::log(4 * math::kPi / 3 / 216)});
    EXPECT_NEAR(fraction_below(solution.columns[0], 0.5), 5.0 / 32, margin(5.0 / 32));
  }
}

TEST(KnownEvidence, VonMisesPeakOnAndOffTheCut) {
  constexpr double kConcentration = 50;
  for (const double peak : {0.0, 2.0}) {
    const auto von_mises = [&](Span<const double> x) {
      return kConcentration * (math::cos(x[0] - peak) + math::cos(x[1] - peak));
    };
    const Solution solution =
        solve_and_check({"von-mises", std::vector(2, Prior::periodic(0, math::kTwoPi)), von_mises,
                         2 * std::log(std::cyl_bessel_i(0, kConcentration))});
    const double half_turn = fraction_below(solution.columns[0], peak + math::kPi) -
                             fraction_below(solution.columns[0], peak);
    EXPECT_NEAR(half_turn, 0.5, margin(0.5));
  }
}

TEST(KnownEvidence, CorrelatedGaussianInACornerMatchesRejectionSampling) {
  constexpr double kCorrelation = -0.8;
  const double spread = std::sqrt(1 - kCorrelation * kCorrelation);
  const auto gaussian = [&](Span<const double> x) {
    return log_normal(x[0], 0, 1) + log_normal(x[1], kCorrelation * x[0], spread);
  };
  const double quadrant = 0.25 + std::asin(kCorrelation) / math::kTwoPi;  // Sheppard's formula.
  const Solution solution = solve_and_check(
      {"corner", std::vector(2, Prior::uniform(0, 10)), gaussian, std::log(quadrant / 100)});

  Random random({1, 0}, Purpose::kTest);
  std::vector<double> accepted;
  while (accepted.size() < 100'000) {
    const double x = std::abs(random.normal());
    if (kCorrelation * x + spread * random.normal() > 0) accepted.push_back(x);
  }
  for (const double limit : {0.02, 0.1, 0.4, 1.0}) {
    const double expected = fraction_below(accepted, limit);
    for (const std::vector<double>& draws : solution.columns) {
      EXPECT_NEAR(fraction_below(draws, limit), expected, margin(expected)) << limit;
    }
  }
}

TEST(KnownEvidence, OneParameterAMillionTimesNarrowerThanItsPrior) {
  const auto spike = [](Span<const double> x) { return log_normal(x[0], 0.7, 1e-6); };
  const Solution solution = solve_and_check({"spike", {Prior::uniform(0, 1)}, spike, 0});
  EXPECT_NEAR(fraction_below(solution.columns[0], 0.7 - 1e-6), 0.15866, margin(0.15866));
}

}  // namespace
}  // namespace knell::testing
