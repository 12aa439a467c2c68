#pragma once

#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/template_match.hpp"

namespace knell::mbhb {

/// The blind search for masses, spins and arrival time: a random bank of templates, and then
/// differential evolution of the best. A template of slightly wrong chirp mass still matches where
/// its track in time and frequency crosses the signal's, so the bank need not be dense.
class TemplateSearch {
 public:
  static constexpr size_t kPopulation = 128;

  struct Candidate {
    std::array<double, 4> place{};  ///< The masses and spins, as shares of their ranges.
    Match match;
  };

  TemplateSearch(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
                 size_t worker_count);

  /// Returns the population, the best first.
  Span<const Candidate> run(RandomKey key, Executor& executor);

  /// Writes a candidate's masses and spins.
  void write_binary(const Candidate& candidate, Span<double> point) const;

  /// Its masses, spins and time of arrival, and zeros.
  [[nodiscard]] Point as_seen(const Candidate& candidate) const;

 private:
  void match(Span<Candidate> candidates, Executor& executor);
  void evolve(double heaviest_place, Random& random, Executor& executor);
  Span<Candidate> search_below(double heaviest_place, Random& random, Executor& executor);

  std::array<Range, 4> ranges_;  ///< The first is of ln(chirp mass).
  TemplateMatcher matcher_;
  Span<Candidate> candidates_;
  Span<Candidate> best_;
  Rows<double> templates_;
  Span<Match> matches_;
};

}  // namespace knell::mbhb
