#include <gtest/gtest.h>

#include <cmath>

#include "lib/math/statistics.hpp"
#include "lib/postmerger/hypotheses.hpp"
#include "tests/support/fit_run.hpp"
#include "tests/support/postmerger_event.hpp"

namespace knell::postmerger {
namespace {

using testing::oscillator_priors;
using testing::PostmergerEvent;
using testing::Workspace;

/// Faint enough that draws from the prior can find every subset's evidence.
const std::vector<double> kFaintSource = {-20.8, -2.5, 2600, 0, 1};

SubsetEvidence evidence_from_one_fit(const Likelihood& likelihood,
                                     const std::vector<Prior>& priors) {
  SerialExecutor executor;
  const auto settings = inference::PostmergerFit::default_settings(priors);
  testing::PostmergerRun fit(likelihood, priors, settings, executor);
  EXPECT_TRUE(fit.run());
  const sampler::Summary& summary = fit.summary();
  EXPECT_EQ(summary.verdict, sampler::Verdict::kConverged);
  const ChainDraws draws = {fit.draws(), fit.log_likelihoods(), settings.particles,
                            settings.effective_draws, summary.effective_draws};
  Workspace scratch(subset_ratios_scratch_size(likelihood, draws, 1));
  PerSubset<SubsetRatio> ratios;
  EXPECT_TRUE(
      find_subset_ratios(likelihood, priors, draws, 1, executor, scratch.arena(), ratios).ok());
  SubsetEvidence evidence(priors.size() / kFieldCount);
  evidence.add_fit(all_of(evidence.oscillator_count()), summary.log_evidence,
                   summary.log_evidence_error, ratios);
  return evidence;
}

std::vector<double> log_likelihoods(const Likelihood& likelihood, Rows<const double> points) {
  SerialExecutor executor;
  Workspace scratch(likelihood.scratch_size(1));
  std::vector<double> values(points.count());
  EXPECT_TRUE(likelihood.evaluate(points, absl::MakeSpan(values), executor, scratch.arena()).ok());
  return values;
}

/// The mean of L over draws from a subset's prior, and its part where the first is detectable.
struct Integral {
  double bayes_factor = 0;
  double variance = 0;
  double first_detectable = 0;
};

Integral integrate(const Likelihood& likelihood, const std::vector<Prior>& all, Subset subset) {
  constexpr size_t kCount = 1'000'000;
  std::vector<Prior> priors;
  for (size_t k = 0; k < all.size(); ++k) {
    if (holds(subset, k / kFieldCount)) priors.push_back(all[k]);
  }
  std::vector<double> storage(kCount * priors.size());
  const Rows<double> points(storage.data(), kCount, priors.size());
  Random({subset, 0}, Purpose::kTest).fill_normal(points.flat());
  from_normal(priors, points, points);
  const std::vector<double> values = log_likelihoods(likelihood, points);

  Integral integral;
  for (const double value : values) {
    integral.bayes_factor += std::exp(value) / kCount;
    integral.variance += math::square(std::exp(value) / kCount);
  }
  if (!holds(subset, 0)) return integral;

  // ln L(h) + ln L(-h) = -(h|h).
  std::vector<double> first(kCount * kFieldCount);
  const Rows<double> alone(first.data(), kCount, kFieldCount);
  for (size_t i = 0; i < kCount; ++i) copy(points[i].first(kFieldCount), alone[i]);
  const std::vector<double> upright = log_likelihoods(likelihood, alone);
  for (size_t i = 0; i < kCount; ++i) alone[i][kPhase] += math::kPi;
  const std::vector<double> inverted = log_likelihoods(likelihood, alone);

  for (size_t i = 0; i < kCount; ++i) {
    if (-(upright[i] + inverted[i]) >= 9) integral.first_detectable += std::exp(values[i]) / kCount;
  }
  return integral;
}

void expect_matches_integrals(const std::vector<Prior>& priors) {
  const PostmergerEvent event(256, kFaintSource, 0);
  const SubsetEvidence evidence = evidence_from_one_fit(event.likelihood(), priors);
  const Subset all = all_of(evidence.oscillator_count());
  // In units of one subset's prior, noise alone has that of all the others together.
  double total = all;
  Integral with_first;
  for (Subset subset = 1; subset <= all; ++subset) {
    const Integral integral = integrate(event.likelihood(), priors, subset);
    const Hypothesis found = weigh_subset(evidence, subset);
    const double error =
        std::hypot(found.log_error, std::sqrt(integral.variance) / integral.bayes_factor);
    EXPECT_NEAR(found.log_bayes_factor, std::log(integral.bayes_factor), 3 * error)
        << "subset " << subset;
    EXPECT_LT(error, 0.1) << "subset " << subset;
    total += integral.bayes_factor;
    with_first.bayes_factor += holds(subset, 0) ? integral.bayes_factor : 0;
    with_first.first_detectable += integral.first_detectable;
  }
  const Hypothesis first = weigh_oscillator(evidence, 0);
  EXPECT_NEAR(first.probability, with_first.bayes_factor / total, 0.02);
  EXPECT_NEAR(first.detectable_probability, with_first.first_detectable / total, 0.025);
  EXPECT_GT(first.detectable_probability, 0.1);
  EXPECT_NEAR(weigh_count(evidence, 0).probability, all / total, 0.02);
}

TEST(SubsetEvidence, MatchesIntegralsOverEachSubsetsPrior) {
  expect_matches_integrals(oscillator_priors(
      {Prior::normal(2600, 100), Prior::normal(2300, 150), Prior::uniform(1000, 2000)}));
}

// The second has a fixed amplitude, and is quiet only where it is brief or beyond the band.
TEST(SubsetEvidence, MatchesIntegralsWhenAnOscillatorCannotBeFaint) {
  std::vector<Prior> priors =
      oscillator_priors({Prior::normal(2600, 100), Prior::uniform(3000, 7000)});
  priors[kLog10Amplitude] = Prior::normal(-21.5, 0.7);
  priors[kFieldCount + kLog10Amplitude] = Prior::fixed(-20.7);
  expect_matches_integrals(priors);
}

TEST(SubsetEvidence, ClaimsNothingIfAnOscillatorCannotBeQuiet) {
  std::vector<Prior> priors =
      oscillator_priors({Prior::uniform(1500, 2000), Prior::normal(2600, 100)});
  priors[kFieldCount + kLog10Amplitude] = Prior::uniform(-21, -19.5);
  priors[kFieldCount + kLog10DampingTime] = Prior::uniform(-2.6, -2);
  const PostmergerEvent event(256, {-20.4, -2.5, 2600, 0, 1}, 0);
  const SubsetEvidence evidence = evidence_from_one_fit(event.likelihood(), priors);
  EXPECT_TRUE(std::isnan(weigh_subset(evidence, only(0)).log_bayes_factor));
  EXPECT_EQ(weigh_subset(evidence, only(0)).log_limit, math::kInfinity);
  EXPECT_TRUE(std::isnan(weigh_count(evidence, 1).log_bayes_factor));
  EXPECT_TRUE(std::isnan(weigh_oscillator(evidence, 1).probability));
  EXPECT_EQ(evidence.next_to_fit(), only(0));
}

/// Of a fit of one oscillator.
PerSubset<SubsetRatio> own_ratio() { return {{{}, {1, 0, 1, {0, 1}}}}; }

/// B = 40 for both of two oscillators and 20 for the first, while the second's is below 0.4.
SubsetEvidence partial_evidence() {
  SubsetEvidence evidence(2);
  evidence.add_fit(
      3, std::log(40), 0.03,
      {{{}, {0.5, 0.02, 0.56, {0, 1}}, {0, 0.002, 0.01, {}}, {1, 0, 1, {0, 0.75, 0, 0.25}}}});
  return evidence;
}

TEST(SubsetEvidence, SumsSubsetsByTheirPriorOdds) {
  SubsetEvidence evidence = partial_evidence();
  EXPECT_NEAR(weigh_subset(evidence, 1).log_error, 0.05, 1e-12);
  EXPECT_TRUE(std::isnan(weigh_subset(evidence, 2).log_bayes_factor));
  EXPECT_NEAR(weigh_subset(evidence, 2).log_limit, std::log(0.4) + 0.09, 1e-12);
  EXPECT_EQ(evidence.next_to_fit(), 2);

  evidence.add_fit(2, std::log(0.25), 0.01, own_ratio());
  EXPECT_EQ(evidence.next_to_fit(), 0);
  EXPECT_EQ(evidence.fraction_done(0), 1);
  EXPECT_EQ(evidence.entries()[2].basis, Basis::kFit);
  const double total = 3 + 20 + 0.25 + 40;
  EXPECT_NEAR(weigh_count(evidence, 0).probability, 3 / total, 1e-12);
  EXPECT_NEAR(weigh_count(evidence, 1).log_bayes_factor, std::log(20.25 / 2), 1e-12);
  EXPECT_NEAR(weigh_count(evidence, 1).detectable_probability, 50.25 / total, 1e-12);
  const Hypothesis second = weigh_oscillator(evidence, 1);
  EXPECT_NEAR(second.log_bayes_factor, std::log(40.25 / 21), 1e-12);
  EXPECT_NEAR(second.probability, 40.25 / total, 1e-12);
  EXPECT_NEAR(second.detectable_probability, 10.25 / total, 1e-12);
  // The whole fit's own error all but cancels, which leaves that of the ratio.
  EXPECT_NEAR(second.log_error, 0.04 * 20 / 21, 1e-3);
}

TEST(SubsetEvidence, MarksAFitThatFailsOrExceedsItsLimit) {
  SubsetEvidence failed = partial_evidence();
  failed.add_failure(2);
  EXPECT_EQ(failed.next_to_fit(), 0);
  EXPECT_TRUE(std::isnan(weigh_subset(failed, 2).log_bayes_factor));

  SubsetEvidence contradicted = partial_evidence();
  contradicted.add_fit(2, std::log(5), 0.01, own_ratio());
  EXPECT_EQ(contradicted.entries()[2].basis, Basis::kConflict);
}

}  // namespace
}  // namespace knell::postmerger
