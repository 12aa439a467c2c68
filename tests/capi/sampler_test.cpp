#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <numbers>

#include "tests/capi/support.hpp"

namespace knell::testing {
namespace {

/// A unit Gaussian, not normalised, in a box of side 10.
struct Problem {
  Problem() {
    options.particles = 64;
    options.effective_draws = 300;
  }

  [[nodiscard]] Sampler sampler(const Pool& pool = nullptr) const {
    return make(knell_sampler_free, knell_sampler_create, priors.data(), priors.size(), &options,
                data.data(), data.size(), pool.get());
  }

  std::vector<knell_prior> priors = {{KNELL_PRIOR_UNIFORM, -5, 5, 0, 0},
                                     {KNELL_PRIOR_PERIODIC, -5, 5, 0, 0}};
  knell_sampler_options options = defaults(knell_sampler_options_init);
  std::string data = "gaussian";
};

int32_t gaussian(const double* points, int64_t count, int64_t dimension, double* values,
                 void* /*context*/) {
  for (int64_t i = 0; i < count; ++i, points += dimension) {
    values[i] = -0.5 * (points[0] * points[0] + points[1] * points[1]);
  }
  return 0;
}

std::vector<double> ask(const Sampler& sampler) {
  std::vector<double> points(size_t{64} * 2);
  points.resize(2 * get<int64_t>(knell_sampler_ask, sampler.get(), points.data(), points.size()));
  return points;
}

void step(const Sampler& sampler) {
  const std::vector<double> points = ask(sampler);
  std::vector<double> values(points.size() / 2);
  gaussian(points.data(), static_cast<int64_t>(values.size()), 2, values.data(), nullptr);
  call(knell_sampler_tell, sampler.get(), values.data(), values.size());
}

std::vector<double> run(const Sampler& sampler) {
  call(knell_sampler_run, sampler.get(), gaussian, nullptr, nullptr);
  return result_of(sampler);
}

const std::vector<double>& expected() {
  static const std::vector<double> result = run(Problem().sampler());
  return result;
}

TEST(SamplerApi, GivesTheEvidenceAndEachDrawsLikelihoodAndPrior) {
  const std::vector<double>& result = expected();
  EXPECT_NEAR(result.back(), std::log(2 * std::numbers::pi / 100), 0.15);
  ASSERT_GE(result.size(), 4 * 300);
  for (size_t i = 0; i + 4 < result.size(); i += 4) {
    ASSERT_EQ(result[i + 2], -0.5 * (result[i] * result[i] + result[i + 1] * result[i + 1]));
    ASSERT_NEAR(result[i + 3], std::log(0.01), 1e-12);
  }
}

TEST(SamplerApi, ThreadsDoNotChangeTheBytesButTheSeedDoes) {
  // The pool is freed before the sampler that uses it.
  for (const int threads : {1, 2, 7}) {
    const Sampler sampler = Problem().sampler(make_pool(threads));
    EXPECT_TRUE(run(sampler) == expected()) << threads;
  }
  Problem other;
  other.options.seed = 2;
  EXPECT_FALSE(run(other.sampler()) == expected());
}

TEST(SamplerApi, AForkedChildGivesTheSameBytesOnItsOwnPoolOrItsParents) {
  const std::vector<double>& parents = expected();
  Pool pool = make_pool(3);
  const pid_t child = fork();
  if (child == 0) {
    const bool same =
        run(Problem().sampler(make_pool(2))) == parents && run(Problem().sampler(pool)) == parents;
    pool.reset();
    _exit(same ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(SamplerApi, AskAndTellWithASaveAndLoadAfterEveryStepGiveTheSameBytes) {
  const std::array<Pool, 2> pools = {nullptr, make_pool(2)};
  Sampler sampler = Problem().sampler();
  for (size_t steps = 0; !finished(sampler); ++steps) {
    step(sampler);
    const std::string bytes = save(sampler);
    sampler = Problem().sampler(pools[steps % 2]);
    ASSERT_EQ(load(sampler, bytes).status, KNELL_OK);
  }
  EXPECT_TRUE(result_of(sampler) == expected());
}

TEST(SamplerApi, CutAndAlteredCheckpointsAreRefusedAndChangeNothing) {
  const Sampler sampler = Problem().sampler();
  for (int i = 0; i < 3; ++i) step(sampler);
  const std::string bytes = save(sampler);
  step(sampler);
  for (size_t at = 0; at < bytes.size(); at += at < 100 ? 1 : bytes.size() / 37) {
    std::string altered = bytes;
    altered[at] ^= 1;
    ASSERT_TRUE(fails(load(sampler, altered), "checkpoint")) << at;
    ASSERT_TRUE(fails(load(sampler, bytes.substr(0, at)), "checkpoint")) << at;
  }
  EXPECT_TRUE(fails(load(sampler, bytes.substr(0, bytes.size() - 1)), "cut short"));
  EXPECT_TRUE(fails(load(sampler, bytes + "x"), "altered"));
  EXPECT_TRUE(run(sampler) == expected());
}

TEST(SamplerApi, ACheckpointOfAnotherRunIsRefusedWithTheReason) {
  const std::string bytes = save(Problem().sampler());
  std::array<Problem, 4> others;
  others[0].data = "Gaussian";
  others[1].priors[1].maximum = 6;
  others[2].options.seed = 5;
  others[3].options.effective_draws = 301;
  EXPECT_TRUE(fails(load(others[0].sampler(), bytes), "other data"));
  EXPECT_TRUE(fails(load(others[1].sampler(), bytes), "other priors"));
  EXPECT_TRUE(fails(load(others[2].sampler(), bytes), "seed"));
  EXPECT_TRUE(fails(load(others[3].sampler(), bytes), "settings"));
}

TEST(SamplerApi, TheFirstBatchTellsACheckpointOfAnotherLikelihood) {
  const auto told = [](double log_likelihood) {
    Sampler sampler = Problem().sampler();
    const std::vector<double> values(Problem().options.particles, log_likelihood);
    EXPECT_EQ(attempt(knell_sampler_tell, sampler.get(), values.data(), std::ssize(values)).status,
              KNELL_OK);
    return sampler;
  };
  const std::string bytes = save(told(-3));
  EXPECT_EQ(load(told(-3 + 1e-12), bytes).status, KNELL_OK);
  EXPECT_EQ(load(Problem().sampler(), bytes).status, KNELL_OK);
  for (const double other : {-3.001, -HUGE_VAL}) {
    const Sampler sampler = told(other);
    const std::string before = save(sampler);
    EXPECT_TRUE(fails(load(sampler, bytes), "another likelihood"));
    EXPECT_TRUE(save(sampler) == before);
  }
}

TEST(SamplerApi, ACancelledRunStopsAtOnceAndCanGoOn) {
  const Sampler sampler = Problem().sampler();
  int steps = 0;
  const knell_progress_function third = [](const knell_progress*, void* count) -> int32_t {
    return ++*static_cast<int*>(count) == 3;
  };
  EXPECT_TRUE(fails(attempt(knell_sampler_run, sampler.get(), gaussian, third, &steps), "cancelled",
                    KNELL_CANCELLED));
  EXPECT_EQ(steps, 3);
  const knell_likelihood_function cancel = [](auto...) -> int32_t { return 1; };
  EXPECT_EQ(attempt(knell_sampler_run, sampler.get(), cancel, nullptr, nullptr).status,
            KNELL_CANCELLED);
  const knell_likelihood_function raise = [](auto...) -> int32_t {
    throw std::logic_error("the host's");
  };
  EXPECT_TRUE(fails(attempt(knell_sampler_run, sampler.get(), raise, nullptr, nullptr),
                    "the host's", KNELL_INTERNAL_ERROR));
  EXPECT_TRUE(run(sampler) == expected());
}

TEST(SamplerApi, ANanIsReportedWithItsPoint) {
  const Sampler sampler = Problem().sampler();
  const std::vector<double> points = ask(sampler);
  std::vector<double> values(points.size() / 2);
  values[5] = NAN;
  const Outcome outcome = attempt(knell_sampler_tell, sampler.get(), values.data(), values.size());
  ASSERT_TRUE(fails(outcome, "NaN at point 5", KNELL_INVALID_LIKELIHOOD));
  EXPECT_EQ(std::stod(outcome.message.substr(outcome.message.find('(') + 1)), points[10]);
  EXPECT_TRUE(run(sampler) == expected());
}

TEST(SamplerApi, AVanishingLikelihoodIsANamedError) {
  const knell_likelihood_function zero = [](const double*, int64_t count, int64_t, double* values,
                                            void*) -> int32_t {
    std::fill_n(values, count, -INFINITY);
    return 0;
  };
  EXPECT_TRUE(fails(attempt(knell_sampler_run, Problem().sampler().get(), zero, nullptr, nullptr),
                    "zero almost everywhere", KNELL_INVALID_LIKELIHOOD));
}

TEST(SamplerApi, ARunThatDidNotConvergeSaysSoWhereverItsDrawsAreAskedFor) {
  Problem problem;
  problem.options.max_likelihood_calls = 200;
  const Sampler sampler = problem.sampler();
  EXPECT_TRUE(fails(attempt(knell_sampler_run, sampler.get(), gaussian, nullptr, nullptr),
                    "Raise max_likelihood_calls", KNELL_NOT_CONVERGED));
  EXPECT_THROW(result_of(sampler), std::runtime_error);
}

TEST(SamplerApi, RefusesBadArgumentsToCreate) {
  const auto create = [](const Problem& problem, int64_t dimension = 2) {
    auto* sampler = reinterpret_cast<knell_sampler*>(&dimension);
    Outcome outcome = attempt(knell_sampler_create, problem.priors.data(), dimension,
                              &problem.options, nullptr, 0, nullptr, &sampler);
    EXPECT_EQ(sampler, nullptr);
    return outcome;
  };
  std::array<Problem, 5> bad;
  bad[0].priors[1].maximum = -6;
  bad[1].priors[0].kind = 9;
  bad[2].options.particles = -1;
  bad[3].options.size = 0;
  bad[4].priors[0] = {KNELL_PRIOR_NORMAL, -1, 1, 0, NAN};
  EXPECT_TRUE(fails(create(bad[0]), "priors[1]: minimum is -5 and maximum -6"));
  EXPECT_TRUE(fails(create(bad[1]), "kind is 9"));
  EXPECT_TRUE(fails(create(bad[2]), "particles is -1"));
  EXPECT_TRUE(fails(create(bad[3]), "_init"));
  EXPECT_TRUE(fails(create(bad[4]), "sigma nan"));
  EXPECT_TRUE(fails(create(Problem(), 0), "dimension is 0"));
  EXPECT_EQ(knell_sampler_create(nullptr, 2, nullptr, nullptr, 0, nullptr, nullptr, nullptr),
            KNELL_INVALID_INPUT);
  knell_sampler_free(nullptr);
}

TEST(SamplerApi, RefusesShortArraysAndCallsOutOfOrder) {
  const Sampler sampler = Problem().sampler();
  std::array<double, 4> few = {};
  int64_t count = 0;
  knell_summary summary;
  EXPECT_TRUE(fails(attempt(knell_sampler_ask, sampler.get(), few.data(), 4, &count), "capacity"));
  EXPECT_TRUE(fails(attempt(knell_sampler_tell, sampler.get(), few.data(), 4), "64 points"));
  EXPECT_TRUE(fails(attempt(knell_sampler_tell, sampler.get(), nullptr, 64), "null"));
  EXPECT_TRUE(fails(attempt(knell_sampler_tell, sampler.get(), few.data(), -1), "negative"));
  EXPECT_TRUE(fails(attempt(knell_sampler_save, sampler.get(), few.data(), 4, &count), "capacity"));
  EXPECT_TRUE(fails(attempt(knell_sampler_step, sampler.get()), "ask and tell", KNELL_WRONG_STATE));
  EXPECT_TRUE(fails(attempt(knell_sampler_get_summary, sampler.get(), &summary), "not finished",
                    KNELL_WRONG_STATE));
  run(sampler);
  EXPECT_TRUE(fails(attempt(knell_sampler_get_draws, sampler.get(), few.data(), 4), "length"));
  EXPECT_TRUE(fails(attempt(knell_sampler_tell, sampler.get(), few.data(), 0), "has finished",
                    KNELL_WRONG_STATE));
}

TEST(PriorApi, GivesTheJointLogDensity) {
  const std::array<knell_prior, 2> priors = {
      {{KNELL_PRIOR_LOG_UNIFORM, 1, 100, 0, 0}, {KNELL_PRIOR_NORMAL, 1, INFINITY, 1, 2}}};
  const std::array<double, 4> points = {10, 3, 10, 0};
  std::array<double, 2> density = {};
  call(knell_prior_evaluate, priors.data(), 2, points.data(), 4, density.data(), 2);
  const double half_normal = std::exp(-0.5) / std::sqrt(2 * std::numbers::pi);
  EXPECT_NEAR(density[0], std::log(half_normal / (10 * std::log(100))), 1e-12);
  EXPECT_EQ(density[1], -INFINITY);
}

}  // namespace
}  // namespace knell::testing
