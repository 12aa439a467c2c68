#include "capi/io/mbhb_checks.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "lib/math/statistics.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::io {
namespace {

/// A posterior is pressed against no edge by a signal that is this doubtful.
constexpr double kLeastLogBayesFactor = 3;

/// A residual is far above the noise if it has this much more power, and is this unlikely.
constexpr double kToleratedExcess = 0.05;
constexpr double kToleratedSigmas = 6;
/// It is far below the noise if it lacks this much, which widens the posterior by a tenth.
constexpr double kToleratedDeficit = 0.2;
/// The best draw leaves less residual power than this in data that have no noise at all.
constexpr double kNoiseFreePower = 50;

/// An RMS error of ln L of this size moves a parameter by at most as many standard deviations.
constexpr double kToleratedRmsError = 0.3;

/// The median draw of an exact posterior is about 5 below the best in ln L. This gap goes as the
/// square of the draws' width.
constexpr double kToleratedGap = 50;

/// Whether draws touch an edge of their prior, thin out little or not at all toward it, and are
/// denser there than the prior is on the whole. A Gaussian must peak within 1.3 sigma of the edge.
bool piles_up(Rows<const double> points, size_t column, double edge, double prior_width) {
  std::vector<double> distances(points.count());
  for (size_t i = 0; i < points.count(); ++i) distances[i] = std::abs(points[i][column] - edge);
  std::ranges::sort(distances);
  const double near = math::quantile_of_sorted(distances, 0.04);
  const double far = math::quantile_of_sorted(distances, 0.2);
  return distances.front() <= near / 5 && far >= 3.8 * near && far < 0.1 * prior_width;
}

}  // namespace

void check_edges(const Posterior& posterior, std::vector<std::string>& advisories) {
  if (posterior.log_bayes_factor < kLeastLogBayesFactor) return;
  for (const size_t k : {mbhb::kChirpMass, mbhb::kCoalescenceTime, mbhb::kDistance}) {
    const auto& [name, prior] = posterior.parameters[k];
    if (prior.kind == KNELL_PRIOR_FIXED) continue;
    for (const double edge : {prior.minimum, prior.maximum}) {
      if (!piles_up(posterior.points, k, edge, prior.maximum - prior.minimum)) continue;
      advisories.push_back(absl::StrFormat(
          "the posterior piles up against the %s edge of the prior of %s, at %g; the source may "
          "lie beyond it, so widen prior.%s",
          edge == prior.minimum ? "lower" : "upper", name, edge, name));
    }
  }
}

void check_flow_draws(const Posterior& posterior, std::vector<std::string>& advisories) {
  std::vector<double> values(posterior.table.count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = posterior.log_likelihood(i);
  std::ranges::sort(values);
  const double gap = values.back() - math::quantile_of_sorted(values, 0.5);
  if (gap <= kToleratedGap) return;
  advisories.push_back(absl::StrFormat(
      "the flow's draws are far wider than the posterior: half of them are over %.0f below the "
      "best in ln L, where 5 is usual. Use the method flow",
      gap));
}

void check_fast_likelihood(const Posterior& posterior, double rms_error,
                           std::vector<std::string>& advisories) {
  if (rms_error <= kToleratedRmsError || posterior.log_bayes_factor < kLeastLogBayesFactor) {
    return;
  }
  advisories.push_back(absl::StrFormat(
      "the fast likelihood is off by %.2g in ln L (RMS), so ln B may be off by as much and a "
      "parameter by as many standard deviations. Set data.start_time and duration so that the "
      "series is longer, and the merger is between 9%% and 91%% of it, where its window is flat",
      rms_error));
}

void check_residual(double residual_power, double noise_power,
                    std::vector<std::string>& advisories) {
  const double share = residual_power / noise_power;
  // A chi-squared's variance is twice its mean.
  const double by_chance = kToleratedSigmas * std::sqrt(2 / noise_power);
  if (share - 1 > std::max(kToleratedExcess, by_chance)) {
    advisories.push_back(absl::StrFormat(
        "the best draw leaves a residual far above the noise, with %.3g times its power. The "
        "source may be outside the prior, the data may hold other sources, or the detector, TDI "
        "generation, times or noise may be misstated; the posterior is not to be trusted",
        share));
  }
  if (1 - share > std::max(kToleratedDeficit, by_chance) && residual_power > kNoiseFreePower) {
    advisories.push_back(absl::StrFormat(
        "the best draw leaves a residual far below the noise, with %.3g times its power. Unless "
        "the data have no noise, their scale, the detector or the noise may be misstated, and "
        "the distance and the posterior's width with them",
        share));
  }
}

}  // namespace knell::io
