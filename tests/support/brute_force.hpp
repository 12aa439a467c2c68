#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

/// Compares a fit with the exact answers, which come from weighting draws from the prior. The
/// signal must be faint enough for that.
template <class Run, class Likelihood>
void expect_matches_brute_force(const Run& fit, const Likelihood& likelihood,
                                const std::vector<Prior>& priors, size_t draw_count) {
  std::vector<double> values(draw_count * priors.size());
  const Rows<double> points(values.data(), draw_count, priors.size());
  Random({9, 0}, Purpose::kTest).fill_normal(points.flat());
  from_normal(priors, points, points);
  SerialExecutor executor;
  Workspace scratch(likelihood.scratch_size(1));
  std::vector<double> weights(draw_count);
  ASSERT_TRUE(likelihood.evaluate(points, absl::MakeSpan(weights), executor, scratch.arena()).ok());
  const double log_evidence =
      math::normalise_log_weights(absl::MakeSpan(weights)) - std::log(draw_count);
  ASSERT_GT(math::effective_sample_size(weights), 4000);

  EXPECT_NEAR(fit.summary().log_evidence, log_evidence, 0.06);
  for (size_t d = 0; d < priors.size(); ++d) {
    for (const double z : {-0.7, 0.0, 0.7}) {
      const double value = priors[d].value_at(z);
      double mass = 0;
      for (size_t i = 0; i < draw_count; ++i) mass += points[i][d] < value ? weights[i] : 0;
      EXPECT_NEAR(fit.mass_below(d, value), mass, 0.035) << "parameter " << d;
    }
  }
}

}  // namespace knell::testing
