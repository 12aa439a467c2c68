#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "capi/io/calls.hpp"
#include "capi/io/case_table.hpp"
#include "capi/io/noise_file.hpp"

/// A matrix that was read from a file.
struct knell_table {
  std::vector<double> values;
  std::size_t column_count = 1;
};

namespace knell::io {

inline constexpr std::array<std::string_view, 2> kModelNames = {"postmerger", "mbhb"};

/// Indexed by KNELL_METHOD_*, and then another name for the default.
inline constexpr std::array<std::string_view, 4> kMethodNames = {"exact", "flow", "flow-only",
                                                                 "default"};

struct Parameter {
  std::string name;
  knell_prior prior;

  [[nodiscard]] bool fixed() const { return prior.kind == KNELL_PRIOR_FIXED; }
};

/// A column that a model's sampler adds to the draws.
struct Derived {
  std::string name;
  double period = 0;      ///< Of an angle that starts at 0.
  bool is_label = false;  ///< Its values name things, so it has no median worth showing.
};

/// A finished run, for its model to examine.
struct Posterior {
  const knell_sampler* sampler;
  Span<const Parameter> parameters;
  Rows<const double> table;   ///< As knell_sampler_get_draws writes it, with a row or more.
  Rows<const double> points;  ///< Its parameters alone.
  double log_bayes_factor;

  [[nodiscard]] double log_likelihood(size_t draw) const { return table[draw][parameters.size()]; }
  /// What follows the log-likelihood and the log prior.
  [[nodiscard]] Span<const double> derived(size_t draw) const {
    return table[draw].subspan(parameters.size() + 2);
  }
};

/// What a model makes of a posterior.
struct Findings {
  struct Entry {
    std::string path;  ///< Its place under meta_data.knell, such as "sky/area_90_deg2".
    std::variant<std::int64_t, double, std::vector<double>, bool, std::string> value;
  };
  /// Adds each of the table's columns, under `folder`.
  void add_columns(std::string_view folder, capi::Names names, Rows<const double> table);

  std::vector<Entry> entries;
  std::string description;  ///< Lines for the summary.
  std::vector<std::string> advisories;
  std::vector<double> median_signal;  ///< In the form that Model::fitting_factor takes.
};

/// One kind of source, joined to a case's data. The rest of libknell-io knows no physics.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual double log_noise_evidence() const = 0;
  virtual void evaluate(Span<const double> points, Span<double> log_likelihood_ratio,
                        const knell_pool* pool) const = 0;
  [[nodiscard]] virtual Owned<knell_sampler> create_sampler(Span<const knell_prior> priors,
                                                            const knell_sampler_options* options,
                                                            const knell_pool* pool) const = 0;
  [[nodiscard]] virtual Findings examine(const Posterior& posterior,
                                         const knell_pool* pool) const = 0;

  /// Refuses, unless a flow can be trained for the model.
  [[nodiscard]] virtual Owned<knell_trainer> create_trainer(Span<const knell_prior> priors,
                                                            const knell_training_options* options,
                                                            const knell_pool* pool) const;

  /// These two refuse, unless the model can compare signals.
  [[nodiscard]] virtual knell_table read_signal(const std::string& path) const;
  [[nodiscard]] virtual double fitting_factor(Span<const double> a, Span<const double> b) const;
  /// What a result keeps of a signal that it was compared with.
  [[nodiscard]] virtual std::vector<Findings::Entry> examine_signal(
      Span<const double> /*signal*/) const {
    return {};
  }
};

struct Case {
  std::string label;
  std::vector<Parameter> parameters;
  std::vector<Derived> derived;
  std::vector<std::string> advisories;
  knell_sampler_options sampler_options = {};  ///< A fit takes them from `fit_options_of`.
  Owned<knell_flow> flow;                      ///< What they point to, if the case names one.
  std::string why_no_flow;                     ///< If it names one that cannot be read.
  bool fit_subsets = false;
  std::shared_ptr<const Json> resolved;
  std::unique_ptr<const Model> model;
};

Case read_case(const std::string& path);
Case read_case(const CaseTable& top);

std::vector<knell_prior> priors_of(const Case& analysis);

Owned<knell_sampler> create_sampler(const Case& analysis, const knell_sampler_options* options,
                                    const knell_pool* pool);

/// Only this refuses weights that cannot be read, so that a case may name those that it trains.
const knell_sampler_options& fit_options_of(const Case& analysis);

/// The table that `psd_file` or `asd_file` names, if either does.
std::optional<NoiseFile> read_own_noise(const CaseTable& table);

}  // namespace knell::io
