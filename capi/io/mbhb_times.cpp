#include "capi/io/mbhb_times.hpp"

#include <absl/strings/str_format.h>

#include "lib/detector/constellation.hpp"
#include "lib/mbhb/parameters.hpp"
#include "lib/mbhb/priors.hpp"
#include "lib/mbhb/window.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using capi::require;

namespace {

/// In periods of the peak frequency: when any ringdown has died away.
constexpr double kRingdownPeriods = 30;

/// Where a prior's draws lie.
Range extent(const knell_prior& prior) {
  constexpr double kReachSigmas = 4;
  if (prior.kind != KNELL_PRIOR_NORMAL) return {prior.minimum, prior.maximum};
  const auto at = [&](double sigmas) {
    return std::clamp(prior.mean + sigmas * prior.sigma, prior.minimum, prior.maximum);
  };
  return {at(-kReachSigmas), at(kReachSigmas)};
}

struct Chirp {
  double lead_s;  ///< How long before the merger a frequency passes.
  double peak_hz;
};

/// Of the prior's most unequal binary with this chirp mass, without spins.
Chirp chirp_of(Span<const Parameter> parameters, double chirp_mass_msun, double frequency_hz) {
  mbhb::Point point = {};
  point[mbhb::kChirpMass] = chirp_mass_msun;
  point[mbhb::kMassRatio] = extent(parameters[mbhb::kMassRatio].prior).minimum;
  point[mbhb::kDistance] = 1;
  std::array<double, 3> waveform = {};
  const auto peak_hz = get<double>(knell_mbhb_get_waveform, point.data(), length_of(point),
                                   &frequency_hz, 1, waveform.data(), length_of(waveform));
  return {frequency_hz < peak_hz ? -waveform[2] : 0, peak_hz};
}

/// Whether the data hold a part of any of the priors' signals.
bool reaches_data(Span<const Parameter> parameters, double reference_time_s, bool is_series,
                  const knell_mbhb_info& info) {
  const Range times = extent(parameters[mbhb::kCoalescenceTime].prior);
  const Range masses = extent(parameters[mbhb::kChirpMass].prior);
  const double start_s = info.start_time_s - reference_time_s;
  // A series may hold an early inspiral alone. In a spectrum, what comes after the end wraps round.
  const double needed_hz = is_series ? info.minimum_frequency_hz : info.maximum_frequency_hz;
  const double lead_s = chirp_of(parameters, masses.minimum, needed_hz).lead_s;
  const double ringdown_s =
      kRingdownPeriods / chirp_of(parameters, masses.maximum, needed_hz).peak_hz;
  const bool all_early = times.maximum + ringdown_s + detector::kLongestTravelS < start_s;
  const bool all_late =
      times.minimum - lead_s - detector::kLongestTravelS > start_s + info.duration_s;
  return !all_early && !all_late;
}

}  // namespace

void check_source_time(Span<const double> point, double reference_time_s, bool is_series,
                       const knell_mbhb_info& info) {
  const double time_s = point[mbhb::kCoalescenceTime];
  // check_times has spoken for these, and a study must be able to draw any of them.
  const Prior& usual = mbhb::kPaperPriors[mbhb::kCoalescenceTime];
  if (time_s >= usual.minimum && time_s <= usual.maximum) return;
  std::vector<Parameter> fixed;
  for (const double value : point) fixed.push_back({"", {KNELL_PRIOR_FIXED, value, value, 0, 1}});
  const double start_s = info.start_time_s - reference_time_s;
  require(reaches_data(fixed, reference_time_s, is_series, info), "coalescence_time is ", time_s,
          " s, but the data run from ", start_s, " to ", start_s + info.duration_s,
          " s after the reference time; move the source, or the start time");
}

std::vector<std::string> check_times(Span<const Parameter> parameters, double reference_time_s,
                                     bool is_series, const knell_mbhb_info& info) {
  const Range times = extent(parameters[mbhb::kCoalescenceTime].prior);
  const double first_s = reference_time_s + times.minimum;
  const double last_s = reference_time_s + times.maximum;
  const mbhb::Window window = {info.start_time_s, info.duration_s};
  const double end_s = window.start_s + window.duration_s;
  const std::string times_text = absl::StrFormat(
      "the prior's coalescence times run from %.10g to %.10g s, and the data from "
      "%.10g to %.10g s",
      first_s, last_s, window.start_s, end_s);

  require(reaches_data(parameters, reference_time_s, is_series, info), times_text,
          ", so the data hold none of the prior's signals; check reference_time, start_time and ",
          "prior.coalescence_time");

  if (first_s < window.start_s || last_s > end_s) {
    return {concat(times_text, ", so ", last_s < window.start_s || first_s > end_s ? "all" : "some",
                   " of those mergers are outside the data")};
  }
  if (is_series && (first_s < window.rise_s() || last_s > window.fall_s())) {
    return {times_text + ", so the window hides some of those mergers"};
  }
  return {};
}

}  // namespace knell::io
