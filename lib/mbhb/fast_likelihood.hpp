#pragma once

#include <cstdint>

#include "lib/base/state.hpp"
#include "lib/mbhb/likelihood.hpp"

namespace knell::mbhb {

/// The likelihood near one signal, from a few hundred nodes (see quadrature.hpp). It checks itself
/// against the full likelihood at *anchors*, such as posterior draws, and adds nodes until it
/// agrees. Threads may share its const functions.
class FastLikelihood {
 public:
  static constexpr size_t kMaxAnchors = 64;
  /// In ln L. `refine` leaves the nodes alone while they are this good.
  static constexpr double kTolerance = 0.03;

  static size_t workspace_size(const Likelihood& full);

  /// Heterodynes about the first anchor. `full`'s block and `arena`'s must outlive the result.
  static Result<FastLikelihood> create(const Likelihood& full, Rows<const double> anchors,
                                       Arena& arena);

  Status evaluate(Rows<const double> points, Span<double> log_likelihood_ratio,
                  Executor& executor) const;

  [[nodiscard]] size_t node_count() const { return nodes().size(); }
  /// The largest difference from the full ln L at the latest anchors.
  [[nodiscard]] double error() const { return state_[0].error; }

  // The rest is for the fit, and trusts its arguments.

  /// Takes its arrays. Until it is heterodyned, its nodes are all the bins.
  FastLikelihood(Arena& arena, const Likelihood& full);

  /// Nodes for a search near `reference`: a fixed number, and none where the signal begins, so that
  /// the likelihood has no steps.
  void sketch(Span<const double> reference);
  /// Nodes that agree with the full likelihood at the anchors.
  void heterodyne(Span<const double> reference, Rows<const double> anchors);
  /// Starts on all the bins, for anchors that may be anywhere in the prior. `refine` will
  /// heterodyne them about `reference`, and a window stays the sharp limits of the full
  /// likelihood's view.
  void cover_prior(Span<const double> reference);
  /// Checks beta ln L at new anchors, and heterodynes again if it must.
  void refine(Rows<const double> anchors, double inverse_temperature);

  [[nodiscard]] Span<const Bin> nodes() const {
    return is_heterodyned() ? nodes_.first(state_[0].node_count) : full_.bins();
  }
  [[nodiscard]] View view() const {
    View view = state_[0].ignores_time_limits != 0 ? full_.view().at_all_times() : full_.view();
    view.log_likelihood_offset = state_[0].offset;
    return view;
  }
  [[nodiscard]] bool covers_prior() const { return state_[0].covers_prior != 0; }
  [[nodiscard]] bool is_heterodyned() const { return state_[0].node_count > 0; }

  void visit_state(StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const { return state_[0].node_count <= nodes_.size(); }

 private:
  struct State {
    Point reference{};
    std::uint64_t node_count = 0;
    std::uint64_t ignores_time_limits = 0;
    std::uint64_t covers_prior = 0;
    /// Whether the reference matches the data's signal in amplitude and phase too.
    std::uint64_t is_best_fit = 0;
    double offset = 0;  ///< See View::log_likelihood_offset.
    double error = 0;
  };
  struct Stretch {
    size_t first, end;
  };
  /// What a stretch's nodes must pass.
  struct Test {
    Rows<const double> anchors;
    double tolerance;
  };

  [[nodiscard]] bool uses_window() const { return !windowed_.empty() && !covers_prior(); }
  void set_reference(Span<const double> reference);
  void weigh_bins();
  void place_nodes(Rows<const double> anchors, double inverse_temperature);
  void use_all_bins();
  void apply_window();
  void take_out(const WindowedSignal::Channels& signal, Bin& bin);
  [[nodiscard]] Stretch start_of_signal() const;
  [[nodiscard]] size_t end_of_signal(Rows<const double> anchors) const;
  void cover(Stretch range, double frequency_ratio, const Test& test);
  void add_stretch(Stretch stretch, const Test& test);
  void add_bins(Stretch stretch);
  [[nodiscard]] double measure_error(Rows<const double> anchors);

  Likelihood full_;
  Span<State> state_;
  Span<Bin> nodes_;

  // Scratch for heterodyning.
  Span<Bin> bins_;
  Span<Wave> waves_;
  Span<WindowedSignal> windowed_;
};

}  // namespace knell::mbhb
