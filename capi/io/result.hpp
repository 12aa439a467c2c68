#pragma once

#include <optional>

#include "capi/io/case.hpp"

namespace knell::io {

/// One quantity's draws, with its median and central 90% interval.
struct Column {
  std::string name;
  std::vector<double> draws;
  double lower = 0;
  double median = 0;
  double upper = 0;
  double sigma = 0;  ///< The standard deviation.
  bool is_in_summary = true;
};

struct FitResult {
  std::shared_ptr<const Case> analysis;
  knell_sampler_options options = {};
  knell_summary summary = {};
  double sampling_time_s = 0;
  std::string why_unconverged;  ///< Empty if it did converge.
  /// The parameters, log_likelihood, log_prior, and what the model derives.
  std::vector<Column> posterior;
  Findings findings;
  std::optional<double> fitting_factor;
  std::vector<Findings::Entry> signal;  ///< The curves of what that was taken against.
};

/// The columns of a fit of this case, with no draws yet.
std::vector<Column> named_columns(const Case& analysis);

/// A column's prior, or for one that is not a parameter, a stand-in that says if it is periodic.
knell_prior prior_of(const Case& analysis, size_t column);

FitResult collect_result(std::shared_ptr<const Case> analysis, const knell_sampler* sampler,
                         double sampling_time_s, const knell_pool* pool);

/// For people to read.
std::string describe(const FitResult& result);

}  // namespace knell::io
