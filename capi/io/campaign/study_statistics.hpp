#pragma once

#include <map>

#include "capi/io/campaign/study.hpp"

namespace knell::io {

/// The numbers of statistics.json (docs/campaigns.md), from the fits' records.
class StudyStatistics {
 public:
  explicit StudyStatistics(const Study& study);

  void add(size_t fit, const Json& cells);

  [[nodiscard]] size_t used_count() const;
  [[nodiscard]] Json summarise() const;

 private:
  using Fits = std::vector<size_t>;

  /// The finite values of a column at these fits, over those of `divisor` if one is named.
  [[nodiscard]] std::vector<double> values(const std::string& column, const Fits& fits,
                                           const std::string& divisor = "") const;
  [[nodiscard]] Json summarise_quantity(const std::string& name, const Fits& fits) const;
  /// Of the sources from `first_source` to before `end_source`.
  [[nodiscard]] Json summarise_group(size_t first_source, size_t end_source, size_t snr) const;
  [[nodiscard]] Json summarise_ranks() const;

  const Study& study_;
  std::map<std::string, size_t> status_counts_;
  std::vector<bool> is_used_;
  std::map<std::string, std::vector<double>> columns_;  ///< NaN where a fit has none.
};

/// For people to read.
std::string describe_statistics(const Json& statistics);

}  // namespace knell::io
