#include "capi/io/campaign/table.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "capi/io/campaign/journal.hpp"
#include "capi/io/campaign/study_statistics.hpp"

namespace knell::io {

using capi::concat;

namespace {

std::string text_cell(std::string text) {
  // A spreadsheet would run these as formulas. Marking the mark too lets a reader undo it.
  if (text.find_first_of("=+-@'") == 0 || (!text.empty() && absl::ascii_iscntrl(text.front()))) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\" \t\r\n#") == std::string::npos) return text;
  return concat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

std::string cell_of(const Json& value) {
  if (value.is_string()) return text_cell(value);
  if (value.is_number_integer()) return concat(value.get<std::int64_t>());
  return value.is_number() && std::isfinite(value.get<double>()) ? concat(value.get<double>()) : "";
}

std::vector<std::string> column_names(const Study& study, const std::set<std::string>& findings) {
  std::vector<std::string> names = {"fit", "waveform", "snr", "draw", "seed", "status", "message"};
  names.insert(names.end(), {"injected_snr", "log_bayes_factor", "log_bayes_factor_error",
                             "fitting_factor", "log_likelihood_true", "log_likelihood_max",
                             "effective_draws", "likelihood_calls"});
  for (const std::string& quantity : study.quantities) {
    for (const char* ending :
         {"_true", "_median", "_lower", "_upper", "_sigma", "_error", "_rank"}) {
      names.push_back(quantity + ending);
    }
  }
  names.insert(names.end(), findings.begin(), findings.end());
  names.insert(names.end(), {"cpu_seconds", "wall_seconds"});
  return names;
}

/// A record's checksum finds damage, but not a faulty writer.
Json cells_of(const RecordIndex& records, size_t fit, const std::string& folder) {
  const auto require_sound = [&](bool is_sound) {
    capi::require(is_sound, folder, ": the record of fit ", fit,
                  " is not as knell writes them; remove its line, and the fit will run again");
  };
  const auto keep_if_flat = [&](int depth, Json::parse_event_t, const Json&) {
    require_sound(depth <= 1);
    return true;
  };
  const std::string text = records.cells_of(fit);
  require_sound(text.size() < KNELL_RECORD_SIZE);
  Json cells = Json::parse(text, keep_if_flat, false);
  require_sound(cells.is_object() && cells["status"].is_string() && cells["message"].is_string() &&
                cells["cpu_seconds"].is_number());
  return cells;
}

std::string row_of(const Study& study, size_t fit, Json cells, Span<const std::string> columns) {
  const FitPlace place = study.place_of(fit);
  cells["fit"] = fit;
  cells["waveform"] = study.sources[place.source].label;
  cells["snr"] = study.snrs[place.snr];
  cells["draw"] = place.draw;
  cells["seed"] = place.seed;
  std::string row;
  for (const std::string& name : columns) row += cell_of(cells[name]) + ",";
  row.back() = '\n';
  return row;
}

}  // namespace

Collected collect_table(const Study& study, const std::string& folder, bool allow_missing) {
  const RecordIndex records(study, folder);
  Collected collected;
  for (size_t fit = 0; fit < study.fit_count(); ++fit) {
    if (!records.has(fit)) ++collected.missing_count;
  }
  if (collected.missing_count > 0 && !allow_missing) return collected;
  capi::require(collected.missing_count < study.fit_count(), folder, " has no journal with a fit");

  StudyStatistics statistics(study);
  std::set<std::string> findings;
  double cpu_seconds = 0;
  size_t message_count = 0;
  for (size_t fit = 0; fit < study.fit_count(); ++fit) {
    if (!records.has(fit)) continue;
    const Json cells = cells_of(records, fit, folder);
    statistics.add(fit, cells);
    cpu_seconds += cells.at("cpu_seconds").get<double>();
    if (cells.at("message") != "") ++message_count;
    for (const auto& [name, value] : cells.items()) {
      if (name.starts_with("result.")) findings.insert(name);
    }
  }

  const std::string table_path = std::filesystem::path(folder) / "fits.csv";
  const std::vector<std::string> columns = column_names(study, findings);
  AtomicFile table(table_path);
  table.write(capi::join(columns, ",") + "\n");
  for (size_t fit = 0; fit < study.fit_count(); ++fit) {
    if (!records.has(fit)) continue;
    table.write(row_of(study, fit, cells_of(records, fit, folder), columns));
  }
  const Json summary = statistics.summarise();
  AtomicFile summary_file(std::filesystem::path(folder) / "statistics.json");
  summary_file.write(summary.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
  table.flush();
  summary_file.commit();
  table.commit();

  collected.used_count = statistics.used_count();
  collected.report = describe_statistics(summary);
  if (message_count > 0) {
    collected.report +=
        concat(message_count, " fit(s) have a warning or an error, under 'message'\n");
  }
  absl::StrAppendFormat(&collected.report, "The fits took %.1f CPU s. The table is in %s\n",
                        cpu_seconds, table_path);
  return collected;
}

}  // namespace knell::io
