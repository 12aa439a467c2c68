#include "capi/io/postmerger_time.hpp"

#include <absl/strings/str_format.h>

#include "capi/merger_time.hpp"
#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using capi::require;
using postmerger::has_merger_time;
using postmerger::kMergerTimeName;

namespace {

constexpr std::string_view kErrorKey = "geocent_time_error";

/// Where the Gaussian of a stated error is cut, as the frequencies' are.
constexpr double kErrorReach = 3;

/// A posterior is pressed against an end if half of it is within this share of the range from it.
constexpr double kEdgeShare = 0.01;

}  // namespace

std::optional<Parameter> merger_time_parameter(const CaseTable& source, const CaseTable& prior) {
  require(!prior.has("geocent_time"), prior.where("geocent_time"), ": expected ", kMergerTimeName,
          ", in seconds after source.geocent_time");
  if (prior.has(kMergerTimeName)) {
    require(!source.has(kErrorKey), source.where(kErrorKey), ": give only one of it and prior.",
            kMergerTimeName);
    return Parameter{std::string(kMergerTimeName), {KNELL_PRIOR_FIXED, 0, 0, 0, 1}};
  }
  const double error_s = source.has(kErrorKey) ? source.number(kErrorKey) : 0;
  require(error_s >= 0 && std::isfinite(error_s), source.where(kErrorKey), " is ", error_s,
          "; expected a standard deviation in seconds");
  if (error_s == 0) return std::nullopt;
  return Parameter{std::string(kMergerTimeName),
                   {KNELL_PRIOR_NORMAL, -kErrorReach * error_s, kErrorReach * error_s, 0, error_s}};
}

void check_merger_times(const CaseTable& top, Span<const Parameter> parameters,
                        const knell_postmerger* likelihood) {
  if (!has_merger_time(parameters.size())) return;
  postmerger::TimeRange usable;
  call(knell_postmerger_get_time_range, likelihood, &usable.earliest_s, &usable.latest_s);
  const CaseTable prior = top.table("prior");
  within(prior.has(kMergerTimeName) ? prior.where(kMergerTimeName)
                                    : top.table("source").where(kErrorKey),
         [&] { capi::require_usable_times(parameters.back().prior, usable); });
}

void check_merger_time(const Posterior& posterior, std::vector<std::string>& advisories) {
  if (!has_merger_time(posterior.parameters.size())) return;
  const knell_prior& prior = posterior.parameters.back().prior;
  const double margin_s = kEdgeShare * (prior.maximum - prior.minimum);
  if (!std::isfinite(margin_s)) return;
  for (const double end_s : {prior.minimum, prior.maximum}) {
    size_t near = 0;
    for (size_t i = 0; i < posterior.points.count(); ++i) {
      if (std::abs(posterior.points[i].back() - end_s) < margin_s) ++near;
    }
    if (2 * near <= posterior.points.count()) continue;
    advisories.push_back(absl::StrFormat(
        "merger_time is pressed against the end of its prior at %g ms, so the signal may start "
        "beyond it; check geocent_time, or widen the prior",
        1000 * end_s));
  }
}

std::vector<double> from_geocent_time(Span<const double> waveform, size_t lead) {
  std::vector<double> moved(waveform.begin(), waveform.end());
  if (lead == 0) return moved;
  moved.resize(2 * waveform.size());
  std::rotate(moved.begin(), moved.begin() + static_cast<std::ptrdiff_t>(2 * lead), moved.end());
  return moved;
}

}  // namespace knell::io
