#include "lib/inference/mbhb_fit.hpp"

#include <gtest/gtest.h>

#include "capi/thread_pool.hpp"
#include "lib/mbhb/frames.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/fit_run.hpp"
#include "tests/support/mbhb_event.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::inference {
namespace {

using namespace mbhb;
using testing::kTable4;
using testing::MbhbEvent;
using testing::MbhbRun;
using testing::paper_priors;

/// A fit with the default settings, which must converge.
struct Fitted {
  Fitted(const MbhbEvent& event, const std::vector<Prior>& priors)
      : run(event.likelihood(), priors, MbhbFit::default_settings(), executor) {
    EXPECT_TRUE(run.run());
    EXPECT_EQ(run.summary().verdict, sampler::Verdict::kConverged);
  }

  SerialExecutor executor;
  MbhbRun run;
};

void expect_finds_source(const Point& source, const testing::MbhbSetUp& set_up,
                         const std::vector<Prior>& priors) {
  const MbhbEvent event(source, set_up);
  const Fitted fit(event, priors);
  const Span<const double> values = fit.run.log_likelihoods();
  EXPECT_GT(*std::max_element(values.begin(), values.end()), event.log_likelihoods(source)[0] - 3);
  for (const Parameter d : {kChirpMass, kMassRatio, kChi1, kChi2, kDistance}) {
    EXPECT_NEAR(fit.run.mass_below(d, source[d]), 0.5, 0.4995) << kParameterNames[d];
  }
  const std::vector<double> full = event.log_likelihoods(fit.run.draws().slice(0, 32).flat());
  for (size_t i = 0; i < full.size(); ++i)
    EXPECT_NEAR(values[i], full[i], set_up.is_windowed ? 0.15 : 0.05);
}

TEST(MbhbFit, FindsSourcesDrawnFromThePriorOnAnyDay) {
  const std::vector<double> sources = testing::draws_from(paper_priors(), 6, 1);
  const std::array<testing::MbhbSetUp, 6> set_ups = {{{.day = 17},
                                                      {.generation = 2, .day = 120},
                                                      {"lisa", 1, 201},
                                                      {"tianqin", 1, 250},
                                                      {.day = 333, .duration_s = 14400},
                                                      {.day = 64, .is_windowed = true}}};
  for (size_t i = 0; i < set_ups.size(); ++i) {
    SCOPED_TRACE(i);
    expect_finds_source(testing::point_at(sources, i), set_ups[i], paper_priors());
  }
}

TEST(MbhbFit, FindsTheLightestAndHeaviestInAWidePrior) {
  std::vector<Prior> priors = paper_priors();
  priors[kChirpMass] = Prior::log_uniform(1e4, 1e7);
  for (const double chirp_mass : {1.1e4, 9e6}) {
    Point source = testing::kOtherSource;
    source[kChirpMass] = chirp_mass;
    expect_finds_source(source, {}, priors);
  }
}

/// So far away that no signal stands out, and prior draws can find the evidence.
std::vector<Prior> distant_priors() {
  std::vector<Prior> priors = paper_priors();
  priors[kChirpMass] = Prior::uniform(5e5, 1e6);
  priors[kCoalescenceTime] = Prior::normal(0, 100);
  priors[kDistance] = Prior::uniform(1e7, 4e7);
  return priors;
}

void expect_exact(const std::vector<Prior>& priors) {
  Point source = kTable4;
  source[kDistance] = 2e7;
  const MbhbEvent event(source, {.duration_s = 7200, .highest_hz = 0.012, .noise_seed = 0});
  const Fitted fit(event, priors);
  testing::expect_matches_brute_force(fit.run, event.likelihood(), priors, 1'500'000);
}

TEST(MbhbFit, IsExactForAFaintSignal) { expect_exact(distant_priors()); }

TEST(MbhbFit, IsExactWithFixedAndUnusualPriors) {
  std::vector<Prior> priors = distant_priors();
  priors[kChi2] = Prior::fixed(0.2);
  priors[kDistance] = Prior::fixed(2e7);
  priors[kInclination] = Prior::normal(0.8, 0.3, 0, math::kPi);
  priors[kPhase] = Prior::uniform(-1, 2);
  priors[kPolarisation] = Prior::periodic(0, math::kTwoPi);
  priors[kLongitude] = Prior::uniform(3, 4);
  expect_exact(priors);
}

TEST(MbhbFit, IsExactWithAFixedInclinationAndPolarisation) {
  std::vector<Prior> priors = distant_priors();
  priors[kInclination] = Prior::fixed(0.8);
  priors[kPolarisation] = Prior::fixed(2);
  expect_exact(priors);
}

// Narrowing a prior to a part of the posterior must lower the evidence by just that part's share,
// once the prior's own density is allowed for. That ties the modes' weights to the evidence.
TEST(MbhbFit, EvidenceAndTheWeightsOfSkyModesAgree) {
  const MbhbEvent event(kTable4, {});
  const Fitted whole(event, paper_priors());
  const double southern_weight = whole.run.mass_below(kLatitude, -0.5);
  EXPECT_NEAR(southern_weight, 0.5, 0.4);

  std::vector<Prior> priors = paper_priors();
  priors[kLatitude] = Prior::cosine(-math::kPi / 2, -0.5);
  const double southern_area = (1 - std::sin(0.5)) / 2;
  EXPECT_NEAR(Fitted(event, priors).run.summary().log_evidence + std::log(southern_area),
              whole.run.summary().log_evidence + std::log(southern_weight), 0.08);
}

TEST(MbhbFit, GivesTheSameBytesOnAnyThreadsAndTarget) {
  for (const double distance : {kTable4[kDistance], 2e7}) {
    Point source = kTable4;
    source[kDistance] = distance;
    const MbhbEvent event(source, {.duration_s = 7200, .highest_hz = 0.012});
    const auto output = [&](size_t threads) {
      capi::ThreadPool pool(threads);
      MbhbRun fit(event.likelihood(), distance < 1e7 ? paper_priors() : distant_priors(),
                  {.particles = 203, .effective_draws = 300, .use_flow = false}, pool);
      EXPECT_TRUE(fit.run());
      return std::pair(fit.output(), fit.summary().log_evidence);
    };
    const auto expected = output(1);
    EXPECT_TRUE(output(2) == expected);
    EXPECT_TRUE(output(7) == expected);
    testing::expect_same_on_all_fma_targets([&] { return output(1); });
  }
}

TEST(MbhbFit, AdmitsOnlyPriorsThatTheModelCovers) {
  EXPECT_EQ(MbhbFit::admit(kMassRatio, Prior::normal(0.9, 0.1))->maximum, 1);
  EXPECT_EQ(MbhbFit::admit(kInclination, Prior::uniform(0, 3.1416))->maximum, math::kPi);
  EXPECT_EQ(MbhbFit::admit(kMassRatio, Prior::uniform(1, 10)).error(), Error::kOutOfRange);
  EXPECT_EQ(MbhbFit::admit(kPhase, Prior::uniform(0, 7)).error(), Error::kOutOfRange);
  EXPECT_EQ(MbhbFit::admit(kChi1, Prior::fixed(1.5)).error(), Error::kOutOfRange);
}

}  // namespace
}  // namespace knell::inference
