#include "capi/io/case_priors.hpp"

#include "lib/math/elementary.hpp"

namespace knell::io {
namespace {

/// A fixed prior is written as a bare number.
constexpr std::array<std::string_view, 6> kPriorNames = {"uniform", "periodic", "log-uniform",
                                                         "normal",  "sine",     "cosine"};
constexpr std::array<int64_t, kPriorNames.size()> kPriorKinds = {
    KNELL_PRIOR_UNIFORM, KNELL_PRIOR_PERIODIC, KNELL_PRIOR_LOG_UNIFORM,
    KNELL_PRIOR_NORMAL,  KNELL_PRIOR_SINE,     KNELL_PRIOR_COSINE};

/// New bounds alone make a prior uniform, but leave a direction isotropic.
int64_t read_kind(const CaseTable& table, bool looks_normal, int64_t preset_kind) {
  const bool is_isotropic = preset_kind == KNELL_PRIOR_SINE || preset_kind == KNELL_PRIOR_COSINE;
  int64_t fallback = is_isotropic ? preset_kind : int64_t{KNELL_PRIOR_UNIFORM};
  if (looks_normal) fallback = KNELL_PRIOR_NORMAL;
  const int64_t index = std::ranges::find(kPriorKinds, fallback) - kPriorKinds.begin();
  return kPriorKinds[table.choice("kind", kPriorNames, index)];
}

knell_prior read_distribution(const CaseTable& table, int64_t preset_kind) {
  table.allow({"kind", "minimum", "maximum", "mean", "sigma"});
  const bool looks_normal = table.has("mean") || table.has("sigma");
  const int64_t kind = read_kind(table, looks_normal, preset_kind);
  if (kind == KNELL_PRIOR_NORMAL) {
    return {kind, table.number("minimum", -math::kInfinity),
            table.number("maximum", math::kInfinity), table.number("mean"), table.number("sigma")};
  }
  capi::require(!looks_normal, table.where(), ": only a normal prior has a mean and a sigma");
  return {kind, table.number("minimum"), table.number("maximum"), 0, 1};
}

knell_prior read_prior(const CaseTable& table, const Parameter& preset) {
  const std::string& name = preset.name;
  knell_prior prior = {KNELL_PRIOR_FIXED, 0, 0, 0, 1};
  if (table.has_table(name)) {
    prior = read_distribution(table.table(name), preset.prior.kind);
  } else {
    try {
      prior.minimum = prior.maximum = table.number(name);
    } catch (const capi::Failure& failure) {
      capi::refuse(failure.what(), ", or a table such as { minimum = 0, maximum = 1 }");
    }
  }
  within(table.where(name), [&] { call(knell_prior_evaluate, &prior, 1, nullptr, 0, nullptr, 0); });
  return prior;
}

}  // namespace

void override_priors(const CaseTable& table, capi::Names other_keys, Span<Parameter> parameters) {
  std::vector<std::string_view> keys(other_keys.begin(), other_keys.end());
  for (const Parameter& parameter : parameters) keys.emplace_back(parameter.name);
  table.allow(keys);
  for (Parameter& parameter : parameters) {
    if (table.has(parameter.name)) parameter.prior = read_prior(table, parameter);
  }
}

}  // namespace knell::io
