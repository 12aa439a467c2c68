#include "lib/inference/postmerger_fit.hpp"

#include <gtest/gtest.h>

#include "capi/thread_pool.hpp"
#include "lib/math/statistics.hpp"
#include "tests/support/postmerger_event.hpp"
#include "tests/support/postmerger_run.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::inference {
namespace {

using testing::oscillator_priors;
using testing::PostmergerEvent;
using testing::PostmergerRun;

/// Faint enough that each oscillator may be hidden, and that prior draws can find the evidence.
const std::vector<double> kFaintSource = {-20.85, -2.5, 2600, 0, 1};

/// The exact answers, by weighting draws from the prior.
class BruteForce {
 public:
  BruteForce(const postmerger::Likelihood& likelihood, const std::vector<Prior>& priors)
      : values_(kDraws * priors.size()),
        points_(values_.data(), kDraws, priors.size()),
        weights_(kDraws) {
    Random({9, 0}, Purpose::kTest).fill_normal(points_.flat());
    from_normal(priors, points_, points_);
    SerialExecutor executor;
    testing::Workspace scratch(likelihood.scratch_size(1));
    EXPECT_TRUE(
        likelihood.evaluate(points_, absl::MakeSpan(weights_), executor, scratch.arena()).ok());
    log_evidence = math::normalise_log_weights(absl::MakeSpan(weights_)) - std::log(kDraws);
    EXPECT_GT(math::effective_sample_size(weights_), 4000);
  }

  [[nodiscard]] double mass_below(size_t parameter, double value) const {
    double mass = 0;
    for (size_t i = 0; i < kDraws; ++i) mass += points_[i][parameter] < value ? weights_[i] : 0;
    return mass;
  }

  double log_evidence = 0;

 private:
  static constexpr size_t kDraws = 1'000'000;
  std::vector<double> values_;
  Rows<double> points_;
  std::vector<double> weights_;
};

void expect_exact(const std::vector<Prior>& priors) {
  const PostmergerEvent event(256, kFaintSource, 0);
  SerialExecutor executor;
  PostmergerRun fit(event.likelihood(), priors, PostmergerFit::default_settings(priors), executor);
  ASSERT_TRUE(fit.run());
  ASSERT_EQ(fit.summary().verdict, sampler::Verdict::kConverged);

  const BruteForce exact(event.likelihood(), priors);
  EXPECT_NEAR(fit.summary().log_evidence, exact.log_evidence, 0.06);
  for (size_t d = 0; d < priors.size(); ++d) {
    for (double value : {-0.7, 0.0, 0.7}) {
      priors[d].from_normal({&value, 1});
      EXPECT_NEAR(fit.mass_below(d, value), exact.mass_below(d, value), 0.035) << d;
    }
  }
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

// A fixed phase rules the model's moves out, so the flow does it all.
TEST(PostmergerFit, IsExactWithAFixedPhase) {
  std::vector<Prior> priors = oscillator_priors({Prior::uniform(2300, 2900)});
  priors[postmerger::kPhase] = Prior::fixed(1);
  expect_exact(priors);
}

TEST(PostmergerFit, GivesTheSameBytesOnAnyThreadsAndTarget) {
  const PostmergerEvent event(256, {-20.3, -2.5, 2600, 0, 1, -20.3, -3, 1900, 0, 2}, 1);
  const std::vector<Prior> priors =
      oscillator_priors({Prior::normal(2600, 100), Prior::uniform(1000, 5000)});
  for (const bool use_flow : {false, true}) {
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
