#pragma once

#include <memory>
#include <string>
#include <vector>

#include "capi/io/calls.hpp"
#include "capi/io/case_table.hpp"

/// A matrix that was read from a file.
struct knell_table {
  std::vector<double> values;
  std::size_t column_count = 1;
};

namespace knell::io {

/// Indexed by KNELL_METHOD_*.
inline constexpr std::array<std::string_view, 2> kMethodNames = {"default", "flow"};

struct Parameter {
  std::string name;
  knell_prior prior;

  [[nodiscard]] bool fixed() const { return prior.kind == KNELL_PRIOR_FIXED; }
};

/// The signal that a posterior implies.
struct Reconstruction {
  struct Curve {
    std::string path;  ///< Its place in a result, such as "h_plus/median".
    std::vector<double> values;
  };
  std::vector<Curve> curves;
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
  [[nodiscard]] virtual Reconstruction reconstruct(Rows<const double> draws,
                                                   const knell_pool* pool) const = 0;
  [[nodiscard]] virtual knell_table read_signal(const std::string& path) const = 0;
  [[nodiscard]] virtual double fitting_factor(Span<const double> a, Span<const double> b) const = 0;
};

struct Case {
  std::string label;
  std::vector<Parameter> parameters;
  std::vector<std::string> derived_names;  ///< Of the columns that the model's sampler adds.
  std::vector<std::string> advisories;
  knell_sampler_options sampler_options = {};
  std::shared_ptr<const Json> resolved;
  std::unique_ptr<const Model> model;
};

Case read_case(const std::string& path);

/// Replaces the priors that a [prior] table names. `other_keys` are the model's own keys there.
void override_priors(const CaseTable& table, capi::Names other_keys, Span<Parameter> parameters);

knell_table read_points(const Case& analysis, const std::string& path);

}  // namespace knell::io
