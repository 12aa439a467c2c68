#pragma once

#include "capi/boundary.hpp"
#include "lib/postmerger/merger_time.hpp"

namespace knell::capi {

/// The merger times that a prior covers.
inline postmerger::TimeRange times_of(const knell_prior& prior) {
  constexpr double kGaussianReach = 5;
  const auto end_s = [&](double bound, double sigmas) {
    return std::isinf(bound) ? prior.mean + sigmas * prior.sigma : bound;
  };
  const double low_s = end_s(prior.minimum, -kGaussianReach);
  return {low_s, prior.kind == KNELL_PRIOR_FIXED ? low_s : end_s(prior.maximum, kGaussianReach)};
}

/// Refuses a prior on the merger time that reaches beyond the usable times.
inline void require_usable_times(const knell_prior& prior, const postmerger::TimeRange& usable) {
  const auto in_ms = [](double time_s) { return std::round(1e5 * time_s) / 100; };
  const auto [low_s, high_s] = times_of(prior);
  require(low_s >= usable.earliest_s && high_s <= usable.latest_s,
          "the merger time's prior covers ", in_ms(low_s), " to ", in_ms(high_s),
          " ms from geocent_time, but only ", in_ms(usable.earliest_s), " to ",
          in_ms(usable.latest_s),
          " ms are clear of the segment's ends and tapers; expected a narrower prior, in seconds, "
          "or a longer duration");
}

}  // namespace knell::capi
