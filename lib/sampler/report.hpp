#pragma once

// What a sampler says about its run.

#include <cstdint>

namespace knell::sampler {

enum class Phase : std::uint64_t {
  kPrior,      ///< Drawing the first generation.
  kAnnealing,  ///< Raising the inverse temperature to 1.
  kPosterior,  ///< Collecting draws and the evidence.
  kFinished,
};

struct Progress {
  Phase phase = Phase::kPrior;
  double inverse_temperature = 0;
  double effective_draws = 0;
  double fraction_done = 0;  ///< A guess for progress bars, from 0 to 1.
  std::uint64_t likelihood_calls = 0;
};

/// Only kConverged makes a run's draws and evidence fit for use.
enum class Verdict : std::uint64_t {
  kConverged,
  kCallLimit,          ///< The calls ran out before the chains were steady and well mixed.
  kEvidenceDisagrees,  ///< Annealing saw posterior mass that the final draws lack.
  kApproximate,        ///< The draws are a trained flow's, uncorrected, and there is no evidence.
  kFlowFailed,         ///< That flow had no answer for the data.
};

struct Summary {
  Verdict verdict = Verdict::kCallLimit;
  double log_evidence = 0;
  double log_evidence_error = 0;
  /// A second, rougher estimate from the tempering path. NaN if the run needed none.
  double annealing_log_evidence = 0;
  double effective_draws = 0;  ///< The least among the parameters and ln L.
  double jump_acceptance = 0;  ///< Of independent proposals at the posterior.
  std::uint64_t draw_count = 0;
  std::uint64_t generations = 0;
  std::uint64_t likelihood_calls = 0;
};

}  // namespace knell::sampler
