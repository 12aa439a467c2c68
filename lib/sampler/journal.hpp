#pragma once

#include "lib/sampler/report.hpp"
#include "lib/sampler/trace.hpp"

namespace knell::sampler {

/// How a run went, for people to look at. Nothing in the run depends on it.
class Journal {
 public:
  enum Column : size_t {
    kLikelihoodCalls,
    kInverseTemperature,
    kLowerLogLikelihood,  ///< The 5%, 50% and 95% points among the particles.
    kMedianLogLikelihood,
    kUpperLogLikelihood,
    kEffectiveDraws,  ///< 0 until they are first measured.
    kColumnCount,
  };
  static constexpr size_t kMaxRows = 256;

  explicit Journal(Arena& arena) : steps_(arena, kMaxRows, 1, kColumnCount) {}

  /// Counts a step. `scratch` has an element for each particle.
  void record(const Progress& progress, Span<const double> log_likelihoods, Span<double> scratch);

  /// Evenly spaced steps, from the first generation on, and a finished run's last step.
  [[nodiscard]] Rows<const double> rows() const { return steps_.rows(); }

  void visit_state(StateVisitor visit) {
    steps_.visit_state("journal.counts", "journal.rows", visit);
  }
  [[nodiscard]] bool has_sound_state() const { return steps_.has_sound_state(); }

 private:
  Trace steps_;
};

}  // namespace knell::sampler
