#include "capi/io/case.hpp"

#include "capi/io/mbhb_case.hpp"
#include "capi/io/postmerger_case.hpp"
#include "capi/io/text_table.hpp"
#include "lib/math/elementary.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::io {
namespace {

/// Indexed like kModelNames.
constexpr std::array kModelReaders = {read_postmerger_case, read_mbhb_case};

/// A fixed prior is written as a bare number.
constexpr std::array<std::string_view, 6> kPriorNames = {"uniform", "periodic", "log-uniform",
                                                         "normal",  "sine",     "cosine"};
constexpr std::array<int64_t, kPriorNames.size()> kPriorKinds = {
    KNELL_PRIOR_UNIFORM, KNELL_PRIOR_PERIODIC, KNELL_PRIOR_LOG_UNIFORM,
    KNELL_PRIOR_NORMAL,  KNELL_PRIOR_SINE,     KNELL_PRIOR_COSINE};

constexpr std::string_view kNoSignals = "only a post-merger fit can be compared with a signal";

knell_sampler_options read_sampler_options(const CaseTable& table) {
  table.allow({"seed", "method", "particles", "effective_draws", "max_likelihood_calls", "weights",
               "fit_subsets"});
  const auto count = [&](std::string_view key, int64_t low, int64_t high) {
    const int64_t value = table.integer(key, low, 0);
    capi::require(value <= high, table.where(key), " is ", value, "; expected at most ", high);
    return value;
  };
  knell_sampler_options options = defaults(knell_sampler_options_init);
  options.seed = table.integer("seed", 0, static_cast<int64_t>(options.seed));
  const int64_t method = table.choice("method", kMethodNames, options.method);
  options.method = method <= KNELL_METHOD_FLOW_ONLY ? method : int64_t{KNELL_METHOD_DEFAULT};
  options.particles = count("particles", sampler::kMinParticles, sampler::kMaxParticles);
  options.effective_draws = count("effective_draws", 1, sampler::kMaxEffectiveDraws);
  options.max_likelihood_calls = count("max_likelihood_calls", 1, INT64_MAX);
  return options;
}

void read_flow(const CaseTable& table, Case& analysis) {
  if (!table.has("weights")) return;
  const std::string path = table.locate(table.text("weights"));
  try {
    analysis.flow = Owned<knell_flow>(get<knell_flow*>(knell_flow_read, path.c_str()));
    analysis.sampler_options.flow = analysis.flow.get();
  } catch (const capi::Failure& failure) {
    if (failure.status() != KNELL_INVALID_INPUT) throw;
    analysis.why_no_flow = capi::concat(table.where("weights"), ": ", failure.what());
  }
}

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

struct StatedColumns {
  std::vector<size_t> places;  ///< Among the case's parameters.
  std::vector<double> values;
  size_t row_count = 0;
};

/// The file's text, which may be as large as its numbers, is freed on return.
StatedColumns read_stated_columns(const Case& analysis, const std::string& path) {
  const TextTable table = checked(TextTable::read(path));
  StatedColumns stated;
  std::vector<std::string> names;
  for (size_t k = 0; k < analysis.parameters.size(); ++k) {
    const Parameter& parameter = analysis.parameters[k];
    if (parameter.fixed() && !table.find_column({parameter.name})) continue;
    names.push_back(parameter.name);
    stated.places.push_back(k);
  }
  stated.values = checked(table.named_numbers(names));
  stated.row_count = table.row_count();
  return stated;
}

}  // namespace

void Findings::add_columns(std::string_view folder, capi::Names names, Rows<const double> table) {
  for (size_t k = 0; k < names.size(); ++k) {
    std::vector<double> column(table.count());
    for (size_t i = 0; i < column.size(); ++i) column[i] = table[i][k];
    entries.push_back({capi::concat(folder, "/", names[k]), std::move(column)});
  }
}

Owned<knell_trainer> Model::create_trainer(Span<const knell_prior> /*priors*/,
                                           const knell_training_options* /*options*/,
                                           const knell_pool* /*pool*/) const {
  capi::refuse("a flow can be trained for a black-hole case alone");
}

knell_table Model::read_signal(const std::string& path) const {
  capi::refuse(path, ": ", kNoSignals);
}

double Model::fitting_factor(Span<const double> /*a*/, Span<const double> /*b*/) const {
  capi::refuse(kNoSignals);
}

std::vector<knell_prior> priors_of(const Case& analysis) {
  std::vector<knell_prior> priors(analysis.parameters.size());
  for (size_t k = 0; k < priors.size(); ++k) priors[k] = analysis.parameters[k].prior;
  return priors;
}

Owned<knell_sampler> create_sampler(const Case& analysis, const knell_sampler_options* options,
                                    const knell_pool* pool) {
  Owned<knell_sampler> sampler = analysis.model->create_sampler(priors_of(analysis), options, pool);
  if (analysis.fit_subsets) call(knell_postmerger_fit_subsets, sampler.get());
  return sampler;
}

const knell_sampler_options& fit_options_of(const Case& analysis) {
  capi::require(analysis.why_no_flow.empty(), analysis.why_no_flow);
  return analysis.sampler_options;
}

Case read_case(const std::string& path) { return read_case(CaseTable::read(path)); }

Case read_case(const CaseTable& top) {
  const int64_t model = top.choice("model", kModelNames, 0);
  Case analysis = kModelReaders[model](top);
  analysis.label = top.text("label", kModelNames[model]);
  analysis.sampler_options = read_sampler_options(top.table("sampler"));
  analysis.fit_subsets = top.table("sampler").flag("fit_subsets");
  capi::require(!analysis.fit_subsets || kModelReaders[model] == read_postmerger_case,
                top.table("sampler").where("fit_subsets"), " is for a post-merger alone");
  read_flow(top.table("sampler"), analysis);
  analysis.resolved = top.resolved();
  return analysis;
}

void override_priors(const CaseTable& table, capi::Names other_keys, Span<Parameter> parameters) {
  std::vector<std::string_view> keys(other_keys.begin(), other_keys.end());
  for (const Parameter& parameter : parameters) keys.emplace_back(parameter.name);
  table.allow(keys);
  for (Parameter& parameter : parameters) {
    if (table.has(parameter.name)) parameter.prior = read_prior(table, parameter);
  }
}

std::optional<NoiseFile> read_own_noise(const CaseTable& table) {
  const bool has_psd = table.has("psd_file");
  if (!has_psd && !table.has("asd_file")) return std::nullopt;
  capi::require(!(has_psd && table.has("asd_file")), table.where(),
                ": give only one of psd_file and asd_file");
  const std::string_view key = has_psd ? "psd_file" : "asd_file";
  const std::string path = table.locate(table.text(key));
  return within(table.where(key), [&] {
    return checked(read_noise_file(path, has_psd ? NoiseKind::kPsd : NoiseKind::kAsd));
  });
}

knell_table read_points(const Case& analysis, const std::string& path) {
  const size_t dimension = analysis.parameters.size();
  StatedColumns stated = read_stated_columns(analysis, path);
  if (stated.places.size() == dimension) return {std::move(stated.values), dimension};

  knell_table points = {std::vector<double>(stated.row_count * dimension), dimension};
  const Rows<const double> rows(stated.values.data(), stated.row_count, stated.places.size());
  for (size_t row = 0; row < rows.count(); ++row) {
    double* const point = &points.values[row * dimension];
    for (size_t k = 0; k < dimension; ++k) point[k] = analysis.parameters[k].prior.minimum;
    for (size_t k = 0; k < rows.width(); ++k) point[stated.places[k]] = rows[row][k];
  }
  return points;
}

}  // namespace knell::io
