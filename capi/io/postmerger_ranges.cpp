#include "capi/io/postmerger_ranges.hpp"

#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using postmerger::kFieldCount;

namespace {

struct Limits {
  double lowest, highest;
};

/// log10 A, log10 (T / s), f in Hz, alpha in 1/s, and the phase.
constexpr std::array<Limits, kFieldCount> kLimits = {
    {{-1000, 0}, {-12, 12}, {0, 1e6}, {-1e6, 1e6}, {-1000, 1000}}};

}  // namespace

void require_possible_value(size_t index, double value, std::string_view name) {
  const auto [lowest, highest] = kLimits[index % kFieldCount];
  capi::require_between(value, lowest, highest, name);
}

void require_possible_priors(const CaseTable& prior, Span<const Parameter> parameters) {
  for (size_t k = 0; k < postmerger::oscillator_part(parameters).size(); ++k) {
    const auto& [name, stated] = parameters[k];
    if (!prior.has(name)) continue;
    const std::string where = prior.where(name);
    if (stated.kind == KNELL_PRIOR_FIXED) {
      require_possible_value(k, stated.minimum, where);
    } else if (stated.kind == KNELL_PRIOR_NORMAL) {
      const auto [lowest, highest] = kLimits[k % kFieldCount];
      require_possible_value(k, stated.mean, where + ".mean");
      capi::require_between(stated.sigma, 0, highest - lowest, where + ".sigma");
    } else {
      require_possible_value(k, stated.minimum, where + ".minimum");
      require_possible_value(k, stated.maximum, where + ".maximum");
    }
  }
}

}  // namespace knell::io
