#include "capi/io/result_file.hpp"

#include <absl/strings/ascii.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "capi/io/files.hpp"
#include "capi/io/result_hdf5.hpp"

namespace knell::io {

using capi::concat;

namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kRowsPerTask = 512;

/// Indexed by KNELL_VERDICT_*.
constexpr std::array<std::string_view, 5> kVerdictNames = {
    "converged", "call_limit", "evidence_disagrees", "approximate", "flow_failed"};

/// A class of bilby.core.prior, as its `repr` spells it.
std::string bilby_prior(const Parameter& parameter) {
  const knell_prior& prior = parameter.prior;
  const std::string name = concat("name='", parameter.name, "')");
  const std::string bounds = concat("minimum=", prior.minimum, ", maximum=", prior.maximum, ", ");
  const std::string shape = concat("mu=", prior.mean, ", sigma=", prior.sigma, ", ");
  switch (prior.kind) {
    case KNELL_PRIOR_FIXED:
      return concat("DeltaFunction(peak=", prior.minimum, ", ", name);
    case KNELL_PRIOR_PERIODIC:
      return concat("Uniform(", bounds, "boundary='periodic', ", name);
    case KNELL_PRIOR_LOG_UNIFORM:
      return concat("LogUniform(", bounds, name);
    case KNELL_PRIOR_SINE:
      return concat("Sine(", bounds, name);
    case KNELL_PRIOR_COSINE:
      return concat("Cosine(", bounds, name);
    case KNELL_PRIOR_NORMAL:
      return std::isinf(prior.minimum) && std::isinf(prior.maximum)
                 ? concat("Gaussian(", shape, name)
                 : concat("TruncatedGaussian(", shape, bounds, name);
    default:
      return concat("Uniform(", bounds, name);
  }
}

Json resolved_case(const FitResult& result) {
  Json resolved = *result.analysis->resolved;
  const Json weights = resolved["sampler"].is_object() ? resolved["sampler"]["weights"] : Json();
  resolved["sampler"] = {{"seed", result.options.seed},
                         {"method", kMethodNames[result.options.method]},
                         {"particles", result.options.particles},
                         {"effective_draws", result.options.effective_draws},
                         {"max_likelihood_calls", result.options.max_likelihood_calls}};
  if (weights.is_string()) resolved["sampler"]["weights"] = weights;
  return resolved;
}

void add_entries(Span<const Findings::Entry> entries, Json& ours) {
  for (const auto& [path, value] : entries) {
    Json entry = std::visit([](const auto& v) { return Json(v); }, value);
    // A file's name need not be UTF-8, but a result must be.
    if (entry.is_string())
      entry = Json::parse(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
    ours[Json::json_pointer("/" + path)] = std::move(entry);
  }
}

Json own_metadata(const FitResult& result) {
  const knell_summary& summary = result.summary;
  Json ours = {{"format_version", kFormatVersion},
               {"version", version_text()},
               {"seed", result.options.seed},
               {"converged", summary.verdict == KNELL_VERDICT_CONVERGED},
               {"approximate", summary.verdict == KNELL_VERDICT_APPROXIMATE},
               {"effective_sample_size", summary.effective_draws},
               {"advisories", result.analysis->advisories},
               {"case", resolved_case(result)}};
  for (const std::string& advice : result.findings.advisories) ours["advisories"].push_back(advice);
  ours["diagnostics"] = {{"verdict", kVerdictNames[summary.verdict]},
                         {"generations", summary.generations},
                         {"annealing_log_bayes_factor", summary.annealing_log_evidence},
                         {"jump_acceptance", summary.jump_acceptance}};
  if (result.fitting_factor) ours["fitting_factor"] = *result.fitting_factor;
  for (const Column& column : result.posterior) {
    ours["quantiles"][column.name] = {column.lower, column.median, column.upper};
  }
  add_entries(result.findings.entries, ours);
  add_entries(result.signal, ours);
  return ours;
}

/// All but the posterior. bilby refuses any top-level key that is not its own.
Json document_of(const FitResult& result) {
  const double log_noise_evidence = result.analysis->model->log_noise_evidence();
  Json document = {{"label", result.analysis->label},
                   {"sampler", "knell"},
                   // PESummary takes a file for bilby's only if this mentions bilby.
                   {"version", concat("knell=", version_text(), " (bilby-compatible)")},
                   {"log_bayes_factor", result.summary.log_evidence},
                   {"log_evidence", result.summary.log_evidence + log_noise_evidence},
                   {"log_evidence_err", result.summary.log_evidence_error},
                   {"log_noise_evidence", log_noise_evidence},
                   {"use_ratio", true},
                   {"num_likelihood_evaluations", result.summary.likelihood_calls},
                   {"sampling_time", result.sampling_time_s},
                   {"search_parameter_keys", Json::array()},
                   {"fixed_parameter_keys", Json::array()},
                   {"constraint_parameter_keys", Json::array()}};
  for (const Parameter& parameter : result.analysis->parameters) {
    const char* list = parameter.fixed() ? "fixed_parameter_keys" : "search_parameter_keys";
    document[list].push_back(parameter.name);
    document["priors"][parameter.name] = bilby_prior(parameter);
  }
  document["meta_data"]["knell"] = own_metadata(result);
  // Without this table, PESummary's reader for gravitational waves drops the evidence.
  document["meta_data"]["likelihood"]["model"] = result.analysis->resolved->at("model");
  return document;
}

/// Each number keeps a point or an exponent, so that Python reads a float.
std::string json_list(Span<const double> numbers) {
  std::string text = "[";
  text.reserve(numbers.size() * (capi::kMaxNumberLength + 1));
  for (const double number : numbers) {
    if (text.size() > 1) text += ',';
    const size_t start = text.size();
    if (std::isfinite(number)) {
      capi::append(text, number);
      if (number == std::floor(number) && text.find('e', start) == text.npos) text += ".0";
    } else {
      text += "null";
    }
  }
  text += ']';
  return text;
}

/// Each top-level key has a line of its own, and so has each column of the posterior.
void write_json(const FitResult& result, const knell_pool* pool, AtomicFile& file) {
  const std::vector<Column>& columns = result.posterior;
  std::vector<std::string> pieces(1 + columns.size());
  for_each_index(pool, pieces.size(), [&](size_t task) {
    std::string& text = pieces[task];
    if (task > 0) {
      const Column& column = columns[task - 1];
      text = concat(task > 1 ? ",\n\"" : "\n\"", column.name, "\": ", json_list(column.draws));
      return;
    }
    const Json document = document_of(result);
    text = "{\n";
    for (const auto& member : document.items()) {
      text += concat("\"", member.key(), "\": ", member.value().dump(), ",\n");
    }
    text += R"("posterior": {"__dataframe__": true, "content": {)";
  });
  for (const std::string& piece : pieces) file.write(piece);
  file.write("\n}}}\n");
}

void write_hdf5(const FitResult& result, const knell_pool* /*pool*/, AtomicFile& file) {
  Json document = document_of(result);
  document["priors"] = document["priors"].dump();
  file.write(hdf5_image(document, result.posterior));
}

/// A plain table has no metadata, so approximate draws say so in a last column.
void write_table(const FitResult& result, const knell_pool* pool, AtomicFile& file) {
  const bool is_approximate = result.summary.verdict == KNELL_VERDICT_APPROXIMATE;
  const size_t row_count = result.summary.draw_count;
  std::vector<std::string> pieces(divide_rounding_up(row_count, kRowsPerTask));
  for_each_index(pool, pieces.size(), [&](size_t task) {
    std::string text;
    for (size_t i = task * kRowsPerTask; i < std::min(row_count, (task + 1) * kRowsPerTask); ++i) {
      for (const Column& column : result.posterior) {
        capi::append(text, column.draws[i]);
        text += ' ';
      }
      if (is_approximate) text += "1 ";
      text.back() = '\n';
    }
    pieces[task] = std::move(text);
  });
  std::string header;
  for (const Column& column : result.posterior) header += column.name + ' ';
  if (is_approximate) header += "approximate ";
  header.back() = '\n';
  file.write(header);
  for (const std::string& piece : pieces) file.write(piece);
}

using Writer = void (*)(const FitResult&, const knell_pool*, AtomicFile&);

Writer writer_for(const std::string& path) {
  const auto extension = absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (extension == ".json") return write_json;
  if (extension == ".hdf5" || extension == ".h5") return write_hdf5;
  if (extension == ".dat") return write_table;
  capi::refuse(path, ": expected a result's name to end in .json, .hdf5, .h5 or .dat");
}

}  // namespace

void check_result_path(const std::string& path) {
  writer_for(path);
  const AtomicFile trial(path);
}

void write_result(const FitResult& result, const std::string& path, const knell_pool* pool) {
  const Writer write = writer_for(path);
  const bool converged = result.why_unconverged.empty();
  if (result.summary.verdict == KNELL_VERDICT_FLOW_FAILED) {
    throw capi::Failure(KNELL_NOT_CONVERGED,
                        concat(result.why_unconverged, ". ", path, " was not written"));
  }
  std::filesystem::path target = path;
  if (!converged) target.replace_extension("unconverged" + target.extension().string());
  AtomicFile file(target);
  write(result, pool, file);
  file.commit();
  if (converged) return;
  std::string message = concat(result.why_unconverged, ", under [sampler] in the case. ", path,
                               " was not written; the draws so far are in ", target.string());
  // These may name a cause that no setting of the sampler mends.
  for (const std::string& advice : result.findings.advisories) message += ". Also, " + advice;
  throw capi::Failure(KNELL_NOT_CONVERGED, message);
}

}  // namespace knell::io
