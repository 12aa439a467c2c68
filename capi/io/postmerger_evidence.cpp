#include "capi/io/postmerger_evidence.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "lib/postmerger/oscillator.hpp"
#include "lib/postmerger/subset.hpp"

namespace knell::io {
namespace {

using capi::concat;
using postmerger::kFieldCount;
using postmerger::Subset;

/// Indexed by KNELL_BASIS_*.
constexpr std::array<std::string_view, 6> kBasisNames = {"limit", "draws",       "fit",
                                                         "exact", "unconverged", "conflict"};

std::vector<std::string> oscillator_names(Span<const Parameter> parameters) {
  const size_t prefix = postmerger::kFieldNames[postmerger::kPhase].size() + 1;
  std::vector<std::string> names;
  for (size_t k = postmerger::kPhase; k < parameters.size(); k += kFieldCount) {
    names.push_back(parameters[k].name.substr(prefix));
  }
  return names;
}

std::string name_of(Subset subset, Span<const std::string> oscillators) {
  std::string name;
  for (size_t j = 0; j < oscillators.size(); ++j) {
    if (postmerger::holds(subset, j)) name += (name.empty() ? "" : "+") + oscillators[j];
  }
  return name.empty() ? "none" : name;
}

void store(const std::string& path, const knell_hypothesis& hypothesis, Findings& findings) {
  const auto add = [&](std::string_view key, auto value) {
    findings.entries.push_back({concat("evidence/", path, "/", key), std::move(value)});
  };
  add("log_bayes_factor", hypothesis.log_bayes_factor);
  add("log_bayes_factor_error", hypothesis.log_bayes_factor_error);
  add("log_bayes_factor_limit", hypothesis.log_bayes_factor_limit);
  add("probability", hypothesis.probability);
  add("probability_error", hypothesis.probability_error);
  add("detectable_probability", hypothesis.detectable_probability);
  if (hypothesis.basis != KNELL_BASIS_SUM) add("basis", std::string(kBasisNames[hypothesis.basis]));
}

std::string heading(std::string_view title, std::string_view log_bayes_factor) {
  return absl::StrFormat("%-28s %10s %9s %10s %12s\n", title, log_bayes_factor, "", "present",
                         "detectable");
}

std::string line(const std::string& name, const knell_hypothesis& hypothesis) {
  std::string value = "?";
  std::string error;
  if (!std::isnan(hypothesis.log_bayes_factor)) {
    value = absl::StrFormat("%.2f", hypothesis.log_bayes_factor);
    error = absl::StrFormat("+- %.2f", hypothesis.log_bayes_factor_error);
  } else if (std::isfinite(hypothesis.log_bayes_factor_limit)) {
    value = absl::StrFormat("< %.1f", std::ceil(10 * hypothesis.log_bayes_factor_limit) / 10);
  }
  const auto share = [](double p) { return std::isnan(p) ? "?" : absl::StrFormat("%.2f", p); };
  return absl::StrFormat("%-28s %10s   %-7s %10s %12s\n", name, value, error,
                         share(hypothesis.probability), share(hypothesis.detectable_probability));
}

struct Tables {
  std::vector<std::string> names;
  std::vector<knell_hypothesis> subsets;
  std::vector<knell_hypothesis> counts;
  std::vector<knell_hypothesis> oscillators;
};

std::vector<knell_hypothesis> table_of(const knell_sampler* sampler, int64_t kind, size_t size) {
  std::vector<knell_hypothesis> rows(size);
  for (int64_t index = 0; index < capi::length_of(rows); ++index) {
    call(knell_postmerger_get_hypothesis, sampler, kind, index, &rows[index]);
  }
  return rows;
}

/// Under each count stand those of its subsets that were measured.
std::string describe(const Tables& tables) {
  std::string text = "\n" + heading("oscillators", "ln B") + line("0", tables.counts[0]);
  bool has_limits = false;
  for (size_t count = 1; count < tables.counts.size(); ++count) {
    text += line(concat(count), tables.counts[count]);
    for (Subset subset = 1; subset + 1 < tables.subsets.size(); ++subset) {
      if (postmerger::size_of(subset) != count) continue;
      const knell_hypothesis& own = tables.subsets[subset];
      has_limits = has_limits || own.basis == KNELL_BASIS_LIMIT;
      if (own.basis != KNELL_BASIS_LIMIT) text += line("  " + name_of(subset, tables.names), own);
    }
  }
  text += "\n" + heading("oscillator", "ln B for");
  for (size_t j = 0; j < tables.names.size(); ++j) {
    text += line(tables.names[j], tables.oscillators[j]);
  }
  if (has_limits) text += "The other subsets need fits of their own: see --fit-subsets.\n";
  return text + "\n";
}

void advise(const std::string& subset, int64_t basis, std::vector<std::string>& advisories) {
  if (basis == KNELL_BASIS_UNCONVERGED) {
    advisories.push_back(concat("the fit of ", subset, " alone did not converge, and was not used.",
                                " Raise particles or max_likelihood_calls"));
  } else if (basis == KNELL_BASIS_CONFLICT) {
    advisories.push_back(concat("the fit of ", subset, " alone has more evidence than a fit of ",
                                "more oscillators allows, so that one missed a mode. Raise "
                                "particles"));
  }
}

}  // namespace

void report_oscillator_evidence(const Posterior& posterior, Findings& findings) {
  const std::vector<std::string> names = oscillator_names(posterior.parameters);
  const size_t subset_count = postmerger::only(names.size());
  const Tables tables = {names, table_of(posterior.sampler, KNELL_HYPOTHESIS_SUBSET, subset_count),
                         table_of(posterior.sampler, KNELL_HYPOTHESIS_COUNT, names.size() + 1),
                         table_of(posterior.sampler, KNELL_HYPOTHESIS_OSCILLATOR, names.size())};

  bool has_further_fits = false;
  for (Subset subset = 0; subset < subset_count; ++subset) {
    const knell_hypothesis& own = tables.subsets[subset];
    store("subsets/" + name_of(subset, names), own, findings);
    advise(name_of(subset, names), own.basis, findings.advisories);
    const bool was_fitted = own.basis == KNELL_BASIS_FIT || own.basis == KNELL_BASIS_UNCONVERGED ||
                            own.basis == KNELL_BASIS_CONFLICT;
    has_further_fits = has_further_fits || (was_fitted && subset + 1 < subset_count);
  }
  for (size_t count = 0; count < tables.counts.size(); ++count) {
    store(concat("counts/", count), tables.counts[count], findings);
  }
  for (size_t j = 0; j < names.size(); ++j) {
    store("oscillators/" + names[j], tables.oscillators[j], findings);
  }
  if (has_further_fits) findings.entries.push_back({"case/sampler/fit_subsets", true});
  findings.description += describe(tables);
}

}  // namespace knell::io
