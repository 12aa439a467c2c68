#include "lib/inference/postmerger_fit.hpp"

#include <gtest/gtest.h>

#include "capi/thread_pool.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/fit_run.hpp"
#include "tests/support/postmerger_event.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::inference {
namespace {

using testing::oscillator_priors;
using testing::PostmergerEvent;
using testing::PostmergerRun;

/// Faint enough that each oscillator may be hidden, and that prior draws can find the evidence.
const std::vector<double> kFaintSource = {-20.85, -2.5, 2600, 0, 1};

void expect_exact(const std::vector<Prior>& priors) {
  const PostmergerEvent event(256, kFaintSource, 0);
  SerialExecutor executor;
  PostmergerRun fit(event.likelihood(), priors, PostmergerFit::default_settings(priors), executor);
  ASSERT_TRUE(fit.run());
  ASSERT_EQ(fit.summary().verdict, sampler::Verdict::kConverged);

  testing::expect_matches_brute_force(fit, event.likelihood(), priors, 1'000'000);
}

TEST(PostmergerFit, IsExactWhenOscillatorsCanSwap) {
  expect_exact(
      oscillator_priors({Prior::normal(2600, 100, 2300, 2900), Prior::uniform(2000, 3000)}));
}

TEST(PostmergerFit, IsExactWithFourOscillators) {
  expect_exact(oscillator_priors({Prior::normal(2600, 100), Prior::normal(2300, 150),
                                  Prior::uniform(1000, 2000), Prior::uniform(2700, 5000)}));
}

TEST(PostmergerFit, IsExactWithUnusualPriors) {
  expect_exact({Prior::normal(-21.2, 0.4), Prior::fixed(-2.5), Prior::log_uniform(2400, 2800),
                Prior::normal(0, 2), Prior::normal(1.5, 0.5), Prior::uniform(-23, -20),
                Prior::fixed(-2.5), Prior::uniform(2000, 3000), Prior::fixed(0),
                Prior::uniform(0, 2 * math::kPi)});
}

TEST(PostmergerFit, IsExactWithAnUncertainMergerTime) {
  std::vector<Prior> priors =
      oscillator_priors({Prior::normal(2600, 100, 2300, 2900), Prior::uniform(2000, 3000)});
  priors.push_back(Prior::uniform(-0.003, 0.002));
  expect_exact(priors);
}

// A fixed phase rules the model's moves out, so the flow does it all.
TEST(PostmergerFit, IsExactWithAFixedPhase) {
  std::vector<Prior> priors = oscillator_priors({Prior::uniform(2300, 2900)});
  priors[postmerger::kPhase] = Prior::fixed(1);
  expect_exact(priors);
}

TEST(PostmergerFit, GivesTheSameBytesOnAnyThreadsAndTarget) {
  const PostmergerEvent event(256, {-20.3, -2.5, 2600, 0, 1, -20.3, -3, 1900, 0, 2}, 1);
  for (const auto& variant : {std::pair(false, false), {true, false}, {false, true}}) {
    const bool use_flow = variant.first;
    std::vector<Prior> priors =
        oscillator_priors({Prior::normal(2600, 100), Prior::uniform(1000, 5000)});
    if (variant.second) priors.push_back(Prior::normal(0, 0.001));
    const auto output = [&](size_t threads, std::uint64_t seed = 1) {
      capi::ThreadPool pool(threads);
      // A particle count that fills no vector evenly.
      PostmergerRun fit(
          event.likelihood(), priors,
          {.seed = seed, .particles = 203, .effective_draws = 300, .use_flow = use_flow}, pool);
      EXPECT_TRUE(fit.run());
      std::vector<double> all = fit.output();
      all.push_back(fit.summary().log_evidence);
      return all;
    };
    const std::vector<double> expected = output(1);
    EXPECT_TRUE(output(2) == expected);
    EXPECT_TRUE(output(7) == expected);
    EXPECT_FALSE(output(1, 2) == expected);
    testing::expect_same_on_all_fma_targets([&] { return output(1); });
  }
}

TEST(PostmergerFit, SaysWhenItRanOutOfCalls) {
  const PostmergerEvent event(256, kFaintSource, 1);
  const std::vector<Prior> priors = oscillator_priors({Prior::uniform(2300, 2900)});
  sampler::Settings settings = PostmergerFit::default_settings(priors);
  settings.max_likelihood_calls = 20'000;
  SerialExecutor executor;
  PostmergerRun fit(event.likelihood(), priors, settings, executor);
  ASSERT_TRUE(fit.run());
  EXPECT_EQ(fit.summary().verdict, sampler::Verdict::kCallLimit);
}

}  // namespace
}  // namespace knell::inference
