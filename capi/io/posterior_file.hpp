#pragma once

// Posterior samples as other programs save them (docs/input-files.md).

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace knell::io {

/// Columns of one length, by their headings as `plain_heading` spells them.
using PosteriorColumns = std::map<std::string, std::vector<double>, std::less<>>;

/// What to read from a file.
struct PosteriorQuery {
  static constexpr size_t kMaxRows = size_t{1} << 20;

  std::vector<std::string_view> headings;  ///< Those that the file lacks are passed over.
  std::optional<std::string> label;        ///< Of one among the file's analyses.

  [[nodiscard]] bool wants(std::string_view heading) const;
  /// The index of the analysis to read. Refuses a choice that is ambiguous, or not among them.
  [[nodiscard]] size_t choose(const std::vector<std::string>& labels) const;
};

/// From bilby's or PESummary's JSON or HDF5, any HDF5 table of posterior samples, or text.
PosteriorColumns read_posterior_file(const std::string& path, const PosteriorQuery& query);

/// Its parts. Their messages lack the file's name.
PosteriorColumns read_posterior_json(std::string text, const PosteriorQuery& query);
PosteriorColumns read_posterior_hdf5(const std::string& path, const PosteriorQuery& query);
void require_row_count(size_t count);

}  // namespace knell::io
