#pragma once

#include "capi/io/campaign/simulators.hpp"

namespace knell::io {

/// Where a fit stands in its study.
struct FitPlace {
  size_t source, snr, draw;  ///< Indices.
  std::uint64_t seed;
};

/// A study file, checked. It never changes, so threads may share it.
struct Study {
  static constexpr size_t kMaxFits = 1'000'000;

  /// Paths start at `input_folder`, or if there is none, beside the file.
  Study(const std::string& study_path, const std::optional<std::string>& input_folder);

  [[nodiscard]] size_t fit_count() const { return sources.size() * snrs.size() * draw_count; }
  [[nodiscard]] FitPlace place_of(size_t fit) const;
  [[nodiscard]] size_t first_fit_of(size_t source, size_t snr) const {
    return (source * snrs.size() + snr) * draw_count;
  }
  [[nodiscard]] EventRequest request_for(const FitPlace& place) const;

  std::string path, text, model, label;
  StudyInputs inputs;
  std::vector<Simulator> sources;
  std::vector<double> snrs;  ///< One NaN, if the signals keep their own.
  size_t draw_count = 1;
  std::uint64_t seed = 1;
  std::vector<Parameter> drawn;  ///< Empty unless the sources come from the prior.
  bool has_uniform_ranks = false;
  std::vector<std::string> quantities;  ///< That have columns in the table.
};

}  // namespace knell::io
