#pragma once

#include "lib/flow/matching_posterior.hpp"
#include "lib/mbhb/fast_likelihood.hpp"
#include "lib/mbhb/flow_scope.hpp"
#include "lib/mbhb/summarise.hpp"

namespace knell::mbhb {

/// A view of a network, and of what it was trained for.
struct TrainedFlow {
  flow::MatchingModel model;
  FlowScope scope;
};

/// Draws for one observation. The network gives the masses, spins, arrival time and sky in the
/// detector's frame. They go to the barycentre on the observation's own day, and the four linear
/// parameters are drawn from their exact conditional. Draws outside the prior are dropped.
class FlowProposal {
 public:
  /// The most that `draw` tries in one call.
  static constexpr size_t kMaxAttempts = 2048;

  /// The flow's arrays must outlive this.
  FlowProposal(Arena& arena, const Likelihood& likelihood, const TrainedFlow& flow,
               size_t worker_count);

  /// Summarises the data near the template search's best match, and heterodynes `fast` about the
  /// first draws. Returns whether the network has an answer: it has none if no signal stands out,
  /// hardly a draw is inside the prior, or the draws fit worse than the template.
  [[nodiscard]] bool start(const Point& matched, double matched_snr, FastLikelihood& fast,
                           RandomKey key, Executor& executor);

  /// Writes new draws to the front of `points`, from the attempts numbered `call`, and returns how
  /// many.
  size_t draw(const FastLikelihood& fast, RandomKey key, size_t call, Rows<double> points,
              Span<double> log_likelihoods, Executor& executor);

  /// Draws until `points` is full. Fails if that would take too long.
  [[nodiscard]] bool fill(const FastLikelihood& fast, RandomKey key, Rows<double> points,
                          Span<double> log_likelihoods, Executor& executor);

  void visit_state(StateVisitor visit) { visit("flow.summary", bytes_of(summary_)); }

 private:
  [[nodiscard]] std::optional<Point> to_source(Span<const double> targets, Random& random) const;
  void attempt_batch(const FastLikelihood& fast, Random& random, size_t first,
                     flow::MatchingPosterior& posterior);

  Likelihood likelihood_;
  TrainedFlow flow_;
  ChirpFit fit_;
  Span<Summary> summary_;
  Span<flow::MatchingPosterior> posteriors_;
  bool is_conditioned_ = false;
  Span<Point> attempts_;
  Span<double> attempt_log_likelihoods_;  ///< -inf for one that was dropped.
  Rows<double> anchors_;
};

}  // namespace knell::mbhb
