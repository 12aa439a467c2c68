#pragma once

// Problems whose evidence is known, and a driver that runs the sampler on one.

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "lib/math/statistics.hpp"
#include "lib/sampler/sampler.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

struct Problem {
  std::string name;
  std::vector<Prior> priors;
  std::function<double(Span<const double>)> log_likelihood;
  double log_evidence = 0;
};

inline double log_normal(double x, double mean, double sigma) {
  return -math::square((x - mean) / sigma) / 2 - math::log(sigma) - math::kLogSqrtTwoPi;
}

inline double log_add(double a, double b) {
  return std::max(a, b) + math::log(1 + math::exp(-std::abs(a - b)));
}

/// |x - c|^2 for a centre c that lies on the first axis.
inline double squared_distance(Span<const double> x, double centre) {
  double total = math::square(x[0] - centre);
  for (const double value : x.subspan(1)) total += value * value;
  return total;
}

// The evidence of the next three is by quadrature.

inline Problem rosenbrock() {
  const auto log_likelihood = [](Span<const double> x) {
    double total = 0;
    for (size_t i = 0; i < x.size(); i += 2) {
      total -= 10 * math::square(x[i] * x[i] - x[i + 1]) + math::square(x[i] - 1);
    }
    return total;
  };
  return {"rosenbrock", std::vector(10, Prior::normal(0, 3)), log_likelihood, -21.40209};
}

inline Problem eggbox() {
  const auto log_likelihood = [](Span<const double> x) {
    return math::pow(2 + math::cos(x[0] / 2) * math::cos(x[1] / 2), 5);
  };
  return {"eggbox", std::vector(2, Prior::uniform(0, 10 * math::kPi)), log_likelihood, 235.85594};
}

inline Problem shells(size_t dimension, double log_evidence) {
  const auto log_likelihood = [](Span<const double> x) {
    const auto shell = [&](double centre) {
      return log_normal(std::sqrt(squared_distance(x, centre)), 2, 0.1);
    };
    return log_add(shell(-3.5), shell(3.5));
  };
  return {"shells-" + std::to_string(dimension), std::vector(dimension, Prior::uniform(-6, 6)),
          log_likelihood, log_evidence};
}

/// A unit normal on [-5, 5]^2 whose log-likelihood is `excluded` for x < 0.
inline Problem half_gaussian(double excluded = -math::kInfinity) {
  const auto log_likelihood = [excluded](Span<const double> x) {
    return x[0] < 0 ? excluded : log_normal(x[0], 0, 1) + log_normal(x[1], 0, 1);
  };
  return {"half-gaussian", std::vector(2, Prior::uniform(-5, 5)), log_likelihood, math::log(0.005)};
}

// The likelihoods of the next three are densities that their priors all but contain.

/// Nine normals whose common width is exp of a tenth, itself a unit normal (after Neal 2003).
inline Problem funnel() {
  const auto log_likelihood = [](Span<const double> x) {
    const double width = math::exp(x.back());
    return log_normal(x.back(), 0, 1) - squared_distance(x.first(9), 0) / (2 * width * width) -
           9 * (x.back() + math::kLogSqrtTwoPi);
  };
  std::vector priors(9, Prior::uniform(-200, 200));
  priors.push_back(Prior::uniform(-6, 6));
  return {"funnel", priors, log_likelihood, -9 * math::log(400) - math::log(12)};
}

/// Thirty parameters of width 0.001, each correlated by 0.95 with the one before.
inline Problem narrow_gaussian() {
  const auto log_likelihood = [](Span<const double> x) {
    const double step = 1e-3 * std::sqrt(1 - math::square(0.95));
    double total = log_normal(x[0], 0.3, 1e-3) + 29 * log_normal(0, 0, step);
    for (size_t i = 1; i < x.size(); ++i) {
      total -= math::square((x[i] - 0.3 - 0.95 * (x[i - 1] - 0.3)) / step) / 2;
    }
    return total;
  };
  return {"narrow-gaussian", std::vector(30, Prior::uniform(0, 1)), log_likelihood, 0};
}

/// Two normals in six dimensions: 0.9 of the mass with width 0.2, and the rest narrower.
inline Problem two_modes(const std::string& name, double minor_width) {
  const auto log_likelihood = [minor_width](Span<const double> x) {
    const auto mode = [&](double mass, double centre, double width) {
      return math::log(mass) + 6 * log_normal(0, 0, width) -
             squared_distance(x, centre) / (2 * width * width);
    };
    return log_add(mode(0.9, -2, 0.2), mode(0.1, 3, minor_width));
  };
  return {name, std::vector(6, Prior::uniform(-5, 5)), log_likelihood, -6 * math::log(10)};
}

inline std::vector<Problem> known_problems() {
  return {rosenbrock(),
          eggbox(),
          shells(2, -1.74564),
          shells(5, -5.67360),
          shells(10, -14.59049),
          shells(20, -36.08655),
          half_gaussian(),
          funnel(),
          narrow_gaussian(),
          two_modes("unequal-modes", 0.15),
          two_modes("narrow-mode", 0.1)};
}

struct Solution {
  sampler::Summary summary;
  std::vector<std::vector<double>> columns;  ///< The draws of each parameter.
};

inline Result<Solution> solve(const Problem& problem, const sampler::Settings& settings = {}) {
  SerialExecutor executor;
  Workspace workspace(sampler::Sampler::workspace_size(problem.priors, settings, 1));
  auto sampler = sampler::Sampler::create(problem.priors, settings, 1, workspace.arena());
  KNELL_TRY(sampler);
  std::vector<double> log_likelihoods;
  while (sampler->progress().phase != sampler::Phase::kFinished) {
    const Rows<const double> batch = sampler->ask();
    log_likelihoods.resize(batch.count());
    for (size_t i = 0; i < batch.count(); ++i)
      log_likelihoods[i] = problem.log_likelihood(batch[i]);
    KNELL_TRY(sampler->tell(log_likelihoods, executor));
  }

  Solution solution = {*sampler->summary(),
                       std::vector<std::vector<double>>(problem.priors.size())};
  log_likelihoods.resize(solution.summary.draw_count);
  std::vector<double> values(log_likelihoods.size() * problem.priors.size());
  const Rows<double> draws(values.data(), log_likelihoods.size(), problem.priors.size());
  KNELL_TRY(sampler->draws(draws, absl::MakeSpan(log_likelihoods)));
  for (size_t i = 0; i < values.size(); ++i)
    solution.columns[i % draws.width()].push_back(values[i]);
  return solution;
}

/// Runs with the seeds 1, 2, ... All but the first three members are means.
struct Calibration {
  size_t converged = 0;
  double scatter = 0;     ///< Of ln Z.
  double bias_error = 0;  ///< The standard error of `bias`.
  double bias = 0;
  double reported_error = 0;
  double calls = 0;
  double effective_draws = 0;
};

inline Result<Calibration> calibrate(const Problem& problem, size_t seeds,
                                     sampler::Settings settings = {}) {
  Calibration result;
  const auto count = static_cast<double>(seeds);
  std::vector<double> offsets;
  for (settings.seed = 1; settings.seed <= seeds; ++settings.seed) {
    const Result<Solution> solution = solve(problem, settings);
    KNELL_TRY(solution);
    const sampler::Summary& summary = solution->summary;
    offsets.push_back(summary.log_evidence - problem.log_evidence);
    result.converged += summary.verdict == sampler::Verdict::kConverged ? 1 : 0;
    result.reported_error += summary.log_evidence_error / count;
    result.calls += static_cast<double>(summary.likelihood_calls) / count;
    result.effective_draws += summary.effective_draws / count;
  }
  result.bias = math::mean(offsets);
  result.scatter = std::sqrt(math::variance(offsets));
  result.bias_error = result.scatter / std::sqrt(count);
  return result;
}

}  // namespace knell::testing
