#include "capi/io/campaign/study_statistics.hpp"

#include <absl/strings/str_format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "lib/math/calibration.hpp"
#include "lib/math/statistics.hpp"

namespace knell::io {

using capi::kNotGiven;

namespace {

constexpr int kFormatVersion = 1;
constexpr double kDetectionLogBayesFactor = 5;
constexpr size_t kLevelSteps = 100;
constexpr std::array kBandProbabilities = {0.68, 0.95, 0.997};
constexpr size_t kMostShownGroups = 60;

bool is_summarised(std::string_view column) {
  for (const std::string_view ending : {"_true", "_median", "_sigma", "_error", "_rank"}) {
    if (column.ends_with(ending)) return true;
  }
  return column == "injected_snr" || column == "log_bayes_factor" || column == "fitting_factor";
}

/// Whether a share of the quantity means something.
bool is_scale(std::string_view name) {
  return name.starts_with("f_") || name == "spectral_peak" || name == "chirp_mass" ||
         name == "luminosity_distance";
}

void add_spread(const std::string& key, std::vector<double> values, Json& parent) {
  if (values.empty()) return;
  std::ranges::sort(values);
  const auto at = [&](double level) { return math::quantile_of_sorted(values, level); };
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  parent[key] = {{"count", values.size()},
                 {"minimum", values.front()},
                 {"lower", at(0.05)},
                 {"first_quartile", at(0.25)},
                 {"median", at(0.5)},
                 {"third_quartile", at(0.75)},
                 {"upper", at(0.95)},
                 {"maximum", values.back()},
                 {"mean", math::mean(values)},
                 {"rms", std::sqrt(squares / static_cast<double>(values.size()))}};
}

/// A function at each level of the P-P plot.
template <class Function>
std::vector<double> over_levels(Function function) {
  std::vector<double> curve(kLevelSteps + 1);
  for (size_t i = 0; i < curve.size(); ++i) {
    curve[i] = function(static_cast<double>(i) / kLevelSteps);
  }
  return curve;
}

Json binomial_band(double probability, size_t count) {
  const auto edge = [&](double tail) {
    return over_levels([&](double level) {
      return static_cast<double>(math::binomial_quantile(tail, count, level)) /
             static_cast<double>(count);
    });
  };
  return {{"probability", probability},
          {"lower", edge((1 - probability) / 2)},
          {"upper", edge((1 + probability) / 2)}};
}

Json test_ranks(std::vector<double> ranks) {
  std::ranges::sort(ranks);
  const double distance = math::kolmogorov_distance(ranks);
  const auto share_up_to = [&](double level) {
    return static_cast<double>(std::ranges::upper_bound(ranks, level) - ranks.begin()) /
           static_cast<double>(ranks.size());
  };
  return {{"fraction", over_levels(share_up_to)},
          {"ks_distance", distance},
          {"p_value", math::kolmogorov_p_value(distance, ranks.size())}};
}

std::string median_text(const Json& group, const char* key, int decimals) {
  if (!group.contains(key)) return "";
  return absl::StrFormat("%.*f", decimals, group[key]["median"].get<double>());
}

std::string describe_group(const Json& group) {
  const Json& label = group["waveform"];
  return absl::StrFormat(
      "%6d %8s %12s %8d %8s  %s\n", group["used_count"].get<size_t>(),
      median_text(group, "injected_snr", 1), median_text(group, "log_bayes_factor", 1),
      group["detection_count"].get<size_t>(), median_text(group, "fitting_factor", 4),
      label.is_null() ? "" : toml_string(label.get<std::string>()));
}

}  // namespace

StudyStatistics::StudyStatistics(const Study& study)
    : study_(study),
      status_counts_{{"converged", 0},
                     {"approximate", 0},
                     {"unconverged", 0},
                     {"failed", 0},
                     {"missing", study.fit_count()}},
      is_used_(study.fit_count()) {}

void StudyStatistics::add(size_t fit, const Json& cells) {
  const std::string status = cells.at("status");
  ++status_counts_[status];
  --status_counts_["missing"];
  is_used_[fit] = status == "converged" || status == "approximate";
  if (!is_used_[fit]) return;
  for (const auto& [name, value] : cells.items()) {
    if (!value.is_number() || !is_summarised(name)) continue;
    columns_.try_emplace(name, study_.fit_count(), kNotGiven).first->second[fit] = value;
  }
}

size_t StudyStatistics::used_count() const { return std::ranges::count(is_used_, true); }

std::vector<double> StudyStatistics::values(const std::string& column, const Fits& fits,
                                            const std::string& divisor) const {
  std::vector<double> found;
  const auto cells = columns_.find(column);
  if (cells == columns_.end() || (!divisor.empty() && !columns_.contains(divisor))) return found;
  const std::vector<double>* const divisors = divisor.empty() ? nullptr : &columns_.at(divisor);
  for (const size_t fit : fits) {
    const double value = cells->second[fit] / (divisors != nullptr ? (*divisors)[fit] : 1);
    if (std::isfinite(value)) found.push_back(value);
  }
  return found;
}

Json StudyStatistics::summarise_quantity(const std::string& name, const Fits& fits) const {
  Json summary = Json::object();
  add_spread("sigma", values(name + "_sigma", fits), summary);
  add_spread("error", values(name + "_error", fits), summary);
  if (is_scale(name)) {
    add_spread("relative_sigma", values(name + "_sigma", fits, name + "_median"), summary);
    add_spread("relative_error", values(name + "_error", fits, name + "_true"), summary);
  }
  const std::vector<double> truths = values(name + "_true", fits);
  const std::vector<double> medians = values(name + "_median", fits);
  if (truths.size() == medians.size() && truths.size() > 2 &&
      std::ranges::min(truths) < std::ranges::max(truths)) {
    summary["correlation"] = math::correlation(truths, medians);
  }
  return summary;
}

Json StudyStatistics::summarise_group(size_t first_source, size_t end_source, size_t snr) const {
  Fits fits;
  for (size_t source = first_source; source < end_source; ++source) {
    const size_t first = study_.first_fit_of(source, snr);
    for (size_t fit = first; fit < first + study_.draw_count; ++fit) {
      if (is_used_[fit]) fits.push_back(fit);
    }
  }
  const std::vector<double> evidences = values("log_bayes_factor", fits);
  Json group = {{"waveform", nullptr},
                {"snr", study_.snrs[snr]},
                {"fit_count", (end_source - first_source) * study_.draw_count},
                {"used_count", fits.size()},
                {"detection_count", std::ranges::count_if(evidences, [](double evidence) {
                   return evidence > kDetectionLogBayesFactor;
                 })}};
  for (const char* column : {"injected_snr", "log_bayes_factor", "fitting_factor"}) {
    add_spread(column, values(column, fits), group);
  }
  if (fits.empty()) return group;
  for (const std::string& name : study_.quantities) {
    group["quantities"][name] = summarise_quantity(name, fits);
  }
  return group;
}

Json StudyStatistics::summarise_ranks() const {
  Fits all(study_.fit_count());
  std::iota(all.begin(), all.end(), 0);
  Json pp = {{"count", used_count()}, {"levels", over_levels(std::identity())}};
  for (const double probability : kBandProbabilities) {
    pp["bands"].push_back(binomial_band(probability, used_count()));
  }
  std::vector<double> p_values;
  for (const std::string& name : study_.quantities) {
    std::vector<double> ranks = values(name + "_rank", all);
    if (ranks.empty()) continue;
    p_values.push_back((pp["parameters"][name] = test_ranks(std::move(ranks)))["p_value"]);
  }
  pp["combined_p_value"] = math::combined_p_value(p_values);
  return pp;
}

Json StudyStatistics::summarise() const {
  Json whole = {{"format_version", kFormatVersion},
                {"version", version_text()},
                {"model", study_.model},
                {"label", study_.label},
                {"fit_count", study_.fit_count()},
                {"status_counts", status_counts_}};
  for (size_t source = 0; source < study_.sources.size(); ++source) {
    for (size_t snr = 0; snr < study_.snrs.size(); ++snr) {
      Json group = summarise_group(source, source + 1, snr);
      const std::string& label = study_.sources[source].label;
      if (!label.empty()) group["waveform"] = label;
      whole["groups"].push_back(std::move(group));
    }
  }
  for (size_t snr = 0; snr < study_.snrs.size(); ++snr) {
    whole["by_snr"].push_back(summarise_group(0, study_.sources.size(), snr));
  }
  if (study_.has_uniform_ranks && used_count() > 0) {
    if (Json pp = summarise_ranks(); pp.contains("parameters")) whole["pp"] = std::move(pp);
  }
  return whole;
}

std::string describe_statistics(const Json& statistics) {
  std::string text = absl::StrFormat("%6s %8s %12s %8s %8s  %s\n", "fits", "SNR", "ln B",
                                     "ln B > 5", "fit. f.", "(medians)");
  const Json& groups =
      statistics[statistics["groups"].size() <= kMostShownGroups ? "groups" : "by_snr"];
  for (size_t i = 0; i < std::min(groups.size(), kMostShownGroups); ++i) {
    text += describe_group(groups[i]);
  }
  if (statistics.contains("pp")) {
    text += "\nP-P test, Kolmogorov-Smirnov p-values:\n";
    const auto add = [&](const std::string& name, double p_value) {
      absl::StrAppendFormat(&text, "  %-28s %.3g\n", name, p_value);
    };
    for (const auto& [name, test] : statistics["pp"]["parameters"].items()) {
      add(name, test["p_value"]);
    }
    add("combined", statistics["pp"]["combined_p_value"]);
  }
  std::vector<std::string> counts;
  for (const auto& [status, count] : statistics["status_counts"].items()) {
    if (count > 0) counts.push_back(capi::concat(count.get<size_t>(), " ", status));
  }
  return text + "\n" + capi::join(counts) + "\n";
}

}  // namespace knell::io
