#include "capi/io/postmerger_gate.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/postmerger_time.hpp"
#include "capi/merger_time.hpp"
#include "lib/postmerger/waveform.hpp"

namespace knell::io {
namespace {

/// Indexed by KNELL_GATE_*.
constexpr std::array<std::string_view, 3> kGateNames = {"auto", "on", "off"};

/// A prior that reaches too far is refused later, with the range that is usable.
double gate_time_s(Span<const Parameter> parameters, double duration_s) {
  if (!postmerger::has_merger_time(parameters.size())) return 0;
  const double latest_s = capi::times_of(parameters.back().prior).latest_s;
  return std::clamp(latest_s, -duration_s / 4, duration_s / 4);
}

/// An earlier start could fit the inspiral's last cycles, and nothing else dates a real merger.
void fix_merger_time(double time_s, Case& analysis) {
  knell_prior& prior = analysis.parameters.back().prior;
  if (prior.kind == KNELL_PRIOR_FIXED) return;
  analysis.advisories.push_back(absl::StrFormat(
      "the data are gated up to the latest merger time of the prior, %+.3g ms, so merger_time is "
      "fixed there, and any signal before it is lost; a narrower prior loses less",
      1000 * time_s));
  prior = {KNELL_PRIOR_FIXED, time_s, time_s, 0, 1};
}

}  // namespace

Owned<knell_postmerger> make_gated_likelihood(const CaseTable& top, Network& network,
                                              Case& analysis) {
  const CaseTable data = top.table("data");
  const int64_t choice = data.choice("gate", kGateNames, KNELL_GATE_AUTO);
  Owned<knell_postmerger> likelihood(within(top.where(), [&] {
    call(knell_network_set_gate, network.handle.get(), choice,
         gate_time_s(analysis.parameters, network.options.duration_s));
    return get<knell_postmerger*>(knell_postmerger_create, network.handle.get());
  }));
  check_merger_times(top, analysis.parameters, likelihood.get());

  const auto gate = get<knell_gate>(knell_postmerger_get_gate, likelihood.get());
  data.record("inspiral_snr", gate.inspiral_snr);
  if (gate.is_applied != 0) {
    data.record("gate_time", gate.time_s);
    if (postmerger::has_merger_time(analysis.parameters.size())) {
      fix_merger_time(gate.time_s, analysis);
    }
  } else if (gate.inspiral_snr > 0) {
    analysis.advisories.push_back(absl::StrFormat(
        "gate is \"off\", but the segment holds an inspiral or a glitch with an SNR of %.0f before "
        "the merger. It leaks into the fit, and can pass for a remnant",
        gate.inspiral_snr));
  }
  return likelihood;
}

}  // namespace knell::io
