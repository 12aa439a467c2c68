#pragma once

#include <mutex>
#include <optional>

#include "capi/api/inspiral.hpp"
#include "capi/api/sampler.hpp"
#include "lib/inference/postmerger_fit.hpp"
#include "lib/postmerger/subset_evidence.hpp"

namespace knell::capi {

/// The evidence for the subsets of a post-merger fit's oscillators, and the further fits that it
/// may take. They run in turn, each on all the threads.
class SubsetFits {
 public:
  /// The arguments outlive this. `wants_flow` is whether the caller asked for that method.
  /// `inspiral` is the whole fit's, or null.
  SubsetFits(const postmerger::Likelihood& likelihood, const SamplerSetup& setup,
             const inference::PostmergerFit& whole, bool wants_flow,
             std::shared_ptr<const Inspiral> inspiral);

  /// Makes the further fits a part of the run.
  void enable() { enabled_ = true; }
  [[nodiscard]] bool enabled() const { return enabled_; }

  /// Whether the whole fit has converged, and `step` has more to do.
  [[nodiscard]] bool is_under_way() const;
  void step();

  /// These two are of the whole run.
  [[nodiscard]] sampler::Progress progress() const;
  [[nodiscard]] sampler::Summary summary() const;

  /// The fit in flight is left out. It starts again, to the same bytes.
  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const {
    return state_.evidence.has_sound_state(postmerger::size_of(all()));
  }

  /// As knell_postmerger_get_hypothesis.
  [[nodiscard]] knell_hypothesis hypothesis(int64_t kind, int64_t index);

 private:
  struct State {
    postmerger::SubsetEvidence evidence;
    std::uint64_t likelihood_calls = 0;  ///< Of the further fits that have ended.
  };

  struct Fit {
    Fit(const SubsetFits& owner, postmerger::Subset of);

    postmerger::Subset subset;
    Vector<Prior> priors;
    sampler::Settings settings;
    std::optional<InspiralForFit> joined;
    Block block;
    Arena arena;
    inference::PostmergerFit fit;
  };

  [[nodiscard]] postmerger::Subset all() const;
  [[nodiscard]] bool whole_has_converged() const;
  void add(postmerger::Subset subset, const inference::PostmergerFit& fit);

  const postmerger::Likelihood& likelihood_;
  const SamplerSetup& setup_;
  const inference::PostmergerFit& whole_;
  bool wants_flow_;
  std::shared_ptr<const Inspiral> inspiral_;
  bool enabled_ = false;
  State state_;
  std::mutex first_use_;  ///< Threads may ask a finished run for its hypotheses together.
  std::optional<Fit> in_flight_;
};

}  // namespace knell::capi
