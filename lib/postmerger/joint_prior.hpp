#pragma once

#include "lib/base/executor.hpp"
#include "lib/postmerger/inspiral_prior.hpp"
#include "lib/postmerger/mixture_kernel.hpp"
#include "lib/postmerger/subset_ratios.hpp"

namespace knell::postmerger {

/// A fit's prior under an uncertain inspiral, as its ratio r to independent priors q. The sampler
/// takes q for the prior and r L for the likelihood, which has the same posterior and evidence.
///
/// With exact values, the frequencies' ranges keep other oscillators off the main peak. A mixture
/// does not: under a softer binary, 2m0 can be where the peak is. So under the default preset, if
/// the strongest oscillator is not `peak`, it must lie outside the range of `peak`, or else where
/// every draw allows it. Each component is normalised for that, so the inspiral's weights stay.
class JointPrior {
 public:
  static size_t workspace_size(const InspiralPrior& inspiral);

  /// `priors` are q. Frequencies whose prior is the inspiral's envelope follow its mixture, and the
  /// rest stay independent. `inspiral`'s block and `arena`'s must outlive the result.
  ///
  /// Its points have the oscillators that are `present`. Their prior is the whole one with the rest
  /// silent. It is normalised, but without `peak` it lacks the part where they take its place.
  static Result<JointPrior> create(const InspiralPrior& inspiral,
                                   Span<const Oscillator> oscillators, Span<const Prior> priors,
                                   Subset present, Arena& arena);

  /// Takes ratios from the draws of a fit of `fitted`, which assume that a quiet oscillator changes
  /// no other's prior, to those of the subsets' own priors.
  void correct(Subset fitted, PerSubset<SubsetRatio>& ratios) const;

  /// Whether r is 1 everywhere, as for identical draws.
  [[nodiscard]] bool is_independent() const { return line_count_ == 0; }

  /// ln r for at most kMaxLanes points. It reads their frequencies, amplitudes and damping times.
  [[nodiscard]] PerLane<double> log_ratios(Rows<const double> points) const;
  void add_log_ratios(Rows<const double> points, double factor, Span<double> totals,
                      Executor& executor) const;

  /// For each point, draws from the inspiral's posterior given its frequencies. Writes a row of
  /// chirp masses, one of lambda_tilde, and one of spectral types.
  ///
  /// Under the default preset that is given f_peak alone. Other oscillators often only mend the
  /// main peak's shape, and the edges of their priors would then decide the tides.
  static constexpr size_t kInspiralRowCount = 3;
  void draw_inspirals(Rows<const double> points, std::uint64_t seed, Rows<double> rows,
                      Executor& executor) const;

 private:
  struct Range {
    double low_hz = -math::kInfinity;
    double high_hz = math::kInfinity;

    [[nodiscard]] bool holds(double f_hz) const { return f_hz >= low_hz && f_hz <= high_hz; }
    [[nodiscard]] Range within(Range other) const {
      return {std::max(low_hz, other.low_hz), std::min(high_hz, other.high_hz)};
    }
  };

  JointPrior(Arena& arena, const InspiralPrior& inspiral);

  void add_line(size_t place, Oscillator oscillator, const Prior& envelope);
  [[nodiscard]] bool follows_mixture(Oscillator oscillator, const Prior& prior) const;
  void protect_peak(size_t peak, Span<const Oscillator> oscillators, Span<const Prior> priors);
  /// The share of each frequency's prior in which its oscillator may not be the strongest.
  [[nodiscard]] std::array<double, kMaxOscillators> forbidden_masses(
      const InspiralPrior::Component& component, Span<const Oscillator> oscillators) const;
  [[nodiscard]] bool takes_the_peaks_place(Span<const double> point) const;
  void update_by_peak(size_t place);
  [[nodiscard]] MixtureSums update_sums_at(Rows<const double> points,
                                           const PerLane<double>& thresholds) const;

  InspiralPrior inspiral_;
  Span<MixtureComponent> components_;
  /// The frequencies that follow the mixture: their columns in a point, and q.
  size_t line_count_ = 0;
  std::array<size_t, kMaxOscillators> columns_{};
  std::array<MixtureLine, kMaxOscillators> envelopes_{};
  double envelope_log_height_ = 0;
  /// The mixture for f_peak, and its column, if that alone updates the inspiral.
  Span<MixtureComponent> peak_components_;
  std::optional<size_t> peak_column_;
  /// Where `peak` may be, and where each oscillator may be the strongest even so.
  Range peak_range_;
  std::array<Range, kMaxOscillators> free_ranges_{};
  bool protects_peak_ = false;
  PerSubset<double> subset_norms_{};
};

}  // namespace knell::postmerger
