#pragma once

#include "lib/postmerger/subset_ratios.hpp"

namespace knell::postmerger {

/// Where a subset's Bayes factor comes from.
enum class Basis : std::uint64_t {
  kLimit,        ///< No fit visits it often enough to measure it.
  kDraws,        ///< The draws of a fit of more oscillators.
  kFit,          ///< A fit of its own.
  kExact,        ///< Noise alone.
  kUnconverged,  ///< Its own fit failed, and was not used.
  kConflict,     ///< Its own fit, which exceeds a larger fit's limit: that one missed a mode.
};

/// What is known so far of the evidence for each subset of a case's oscillators. It is plain data.
class SubsetEvidence {
 public:
  /// B = exp(fit_log_bayes_factor) times the ratio.
  struct Entry {
    Basis basis = Basis::kLimit;
    std::uint64_t fitted = 0;  ///< The subset whose fit this comes from.
    double fit_log_bayes_factor = 0;
    double fit_log_error = 0;
    SubsetRatio ratio;  ///< Its `detectable` is numbered as the case's oscillators are.

    [[nodiscard]] bool is_measured() const;
    /// ln of B's upper limit.
    [[nodiscard]] double log_limit() const;
  };

  explicit SubsetEvidence(size_t oscillator_count);

  /// Takes a converged fit of a subset. Its `ratios` are numbered as its own oscillators are.
  void add_fit(Subset fitted, double log_bayes_factor, double log_error,
               const PerSubset<SubsetRatio>& ratios);
  void add_failure(Subset fitted) { entries_[fitted].basis = Basis::kUnconverged; }

  /// The largest subset that still needs a fit of its own, since its draws may settle smaller
  /// ones. 0 if there is none.
  [[nodiscard]] Subset next_to_fit() const;

  /// A guess at the share of all fits' work that is done, with the next one so far along.
  [[nodiscard]] double fraction_done(double next_fraction) const;

  [[nodiscard]] size_t oscillator_count() const { return oscillator_count_; }
  [[nodiscard]] bool has_sound_state(size_t oscillator_count) const;
  [[nodiscard]] Span<const Entry> entries() const {
    return {entries_.data(), size_t{only(oscillator_count_)}};
  }

 private:
  std::uint64_t oscillator_count_;
  PerSubset<Entry> entries_;
};

}  // namespace knell::postmerger
