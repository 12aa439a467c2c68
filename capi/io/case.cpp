#include "capi/io/case.hpp"

#include "capi/io/postmerger_case.hpp"
#include "capi/io/text_table.hpp"
#include "lib/math/elementary.hpp"
#include "lib/sampler/settings.hpp"

namespace knell::io {
namespace {

constexpr std::array<std::string_view, 1> kModelNames = {"postmerger"};
constexpr std::array<Case (*)(const CaseTable&), 1> kModelReaders = {read_postmerger_case};

/// Indexed by KNELL_PRIOR_*. A fixed prior is written as a bare number.
constexpr std::array<std::string_view, 4> kPriorNames = {"uniform", "periodic", "log-uniform",
                                                         "normal"};

knell_sampler_options read_sampler_options(const CaseTable& table) {
  table.allow({"seed", "method", "particles", "effective_draws", "max_likelihood_calls"});
  const auto count = [&](std::string_view key, int64_t low, int64_t high) {
    const int64_t value = table.integer(key, low, 0);
    capi::require(value <= high, table.where(key), " is ", value, "; expected at most ", high);
    return value;
  };
  knell_sampler_options options = defaults(knell_sampler_options_init);
  options.seed = table.integer("seed", 0, static_cast<int64_t>(options.seed));
  options.method = table.choice("method", kMethodNames, options.method);
  options.particles = count("particles", sampler::kMinParticles, sampler::kMaxParticles);
  options.effective_draws = count("effective_draws", 1, sampler::kMaxEffectiveDraws);
  options.max_likelihood_calls = count("max_likelihood_calls", 1, INT64_MAX);
  return options;
}

knell_prior read_distribution(const CaseTable& table) {
  table.allow({"kind", "minimum", "maximum", "mean", "sigma"});
  const bool looks_normal = table.has("mean") || table.has("sigma");
  const int64_t kind =
      table.choice("kind", kPriorNames, looks_normal ? KNELL_PRIOR_NORMAL : KNELL_PRIOR_UNIFORM);
  if (kind == KNELL_PRIOR_NORMAL) {
    return {kind, table.number("minimum", -math::kInfinity),
            table.number("maximum", math::kInfinity), table.number("mean"), table.number("sigma")};
  }
  capi::require(!looks_normal, table.where(), ": only a normal prior has a mean and a sigma");
  return {kind, table.number("minimum"), table.number("maximum"), 0, 1};
}

knell_prior read_prior(const CaseTable& table, std::string_view name) {
  knell_prior prior = {KNELL_PRIOR_FIXED, 0, 0, 0, 1};
  if (table.has_table(name)) {
    prior = read_distribution(table.table(name));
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

Case read_case(const std::string& path) {
  const CaseTable top = CaseTable::read(path);
  const int64_t model = top.choice("model", kModelNames, 0);
  Case analysis = kModelReaders[model](top);
  analysis.label = top.text("label", kModelNames[model]);
  analysis.sampler_options = read_sampler_options(top.table("sampler"));
  analysis.resolved = top.resolved();
  return analysis;
}

void override_priors(const CaseTable& table, capi::Names other_keys, Span<Parameter> parameters) {
  std::vector<std::string_view> keys(other_keys.begin(), other_keys.end());
  for (const Parameter& parameter : parameters) keys.emplace_back(parameter.name);
  table.allow(keys);
  for (Parameter& parameter : parameters) {
    if (table.has(parameter.name)) parameter.prior = read_prior(table, parameter.name);
  }
}

knell_table read_points(const Case& analysis, const std::string& path) {
  const TextTable table = checked(TextTable::read(path));
  const size_t dimension = analysis.parameters.size();
  std::vector<std::string> names;
  std::vector<size_t> places;
  for (size_t k = 0; k < dimension; ++k) {
    const Parameter& parameter = analysis.parameters[k];
    if (parameter.fixed() && !table.find_column({parameter.name})) continue;
    names.push_back(parameter.name);
    places.push_back(k);
  }
  std::vector<double> stated = checked(table.named_numbers(names));
  if (names.size() == dimension) return {std::move(stated), dimension};

  knell_table points = {std::vector<double>(table.row_count() * dimension), dimension};
  for (size_t row = 0; row < table.row_count(); ++row) {
    double* const point = &points.values[row * dimension];
    for (size_t k = 0; k < dimension; ++k) point[k] = analysis.parameters[k].prior.minimum;
    for (size_t k = 0; k < places.size(); ++k) point[places[k]] = stated[row * places.size() + k];
  }
  return points;
}

}  // namespace knell::io
