#pragma once

#include "lib/mbhb/fast_likelihood.hpp"
#include "lib/mbhb/ridge_survey.hpp"
#include "lib/mbhb/template_search.hpp"

namespace knell::mbhb {

/// Finds the posterior's modes from the whole prior.
///
/// A template search gives the masses, spins and arrival time. Local optimisation then starts from
/// many skies and spins, and from the eight images on the sky of the best so far, until a round
/// finds nothing better. Last, the best mode's Ridge is surveyed.
class BlindSearch {
 public:
  static constexpr size_t kMaxModes = 32;

  struct Findings {
    double snr = 0;  ///< Of the best fit.
    Chart::Anchor anchor;
    /// In collapsed coordinates, the heaviest first. None if the data hold nothing but noise.
    Span<const sampler::Mode> modes;
    Point best{};
    bool is_clear = false;  ///< Whether the modes hold all the posterior's mass.
  };

  BlindSearch(Arena& arena, const Likelihood& likelihood, Span<const Prior> priors,
              size_t worker_count);

  /// The first stage. Returns the best template, with its time of arrival, and its SNR.
  std::pair<Point, double> match_templates(RandomKey key, Executor& executor);

  /// The rest. Any `guesses` take the place of the random skies. Leaves `fast` as a sketch.
  Findings find_modes(Span<const Prior> priors, Rows<const double> guesses, FastLikelihood& fast,
                      RandomKey key, Executor& executor);

 private:
  struct Round;

  [[nodiscard]] double loud_frequency_hz(const FastLikelihood& fast, const Point& point) const;
  [[nodiscard]] Point random_start(const Round& round, Span<const Prior> priors,
                                   Random& random) const;
  size_t add_starts_near_best(const Round& round, size_t count, Span<const Prior> priors,
                              Random& random);
  void climb_all(Round& round, size_t count, Span<const Prior> priors, FastLikelihood& fast,
                 Executor& executor);

  Likelihood likelihood_;
  TemplateSearch templates_;
  Span<const TemplateSearch::Candidate> candidates_;
  Span<Point> starts_;
  Span<sampler::Mode> modes_;
  RidgeSurvey ridge_survey_;
};

}  // namespace knell::mbhb
