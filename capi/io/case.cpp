#include "capi/io/case.hpp"

#include "capi/io/mbhb_case.hpp"
#include "capi/io/postmerger_case.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::io {
namespace {

/// Indexed like kModelNames.
constexpr std::array kModelReaders = {read_postmerger_case, read_mbhb_case};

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
    // As the case has it, so that a result does not depend on the working folder.
    call(knell_flow_set_name, analysis.flow.get(), table.text("weights").c_str());
    analysis.sampler_options.flow = analysis.flow.get();
  } catch (const capi::Failure& failure) {
    if (failure.status() != KNELL_INVALID_INPUT) throw;
    analysis.why_no_flow = capi::concat(table.where("weights"), ": ", failure.what());
  }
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

}  // namespace knell::io
