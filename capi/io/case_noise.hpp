#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capi/io/case_network.hpp"
#include "capi/io/strain_file.hpp"

namespace knell::io {

/// The noise of one [[detector]]: what it names, or else what suits its strain. The choice goes
/// into the resolved case.
class CaseNoise {
 public:
  CaseNoise(CaseTable table, std::string default_curve);

  /// The strain that is of use, on each side of the merger.
  static double reach_s(const knell_network_options& segment);

  /// For each of the detector's interferometers in turn. It may add to the network's advisories,
  /// and mark gaps in the strain.
  NoiseFile noise_of(StrainFile& file, const std::string& name, Network& network);

 private:
  void choose(const StrainFile& file, bool is_measurable, Network& network);
  NoiseFile checked_curve(StrainFile& file, const std::string& name, Network& network);
  NoiseFile estimate(StrainFile& file, const std::string& name, Network& network);

  CaseTable table_;
  std::string default_curve_;
  std::optional<NoiseFile> curve_;
  bool is_estimated_ = false;
  double coarsest_hz_ = 0;  ///< These two are of the poorest estimate so far.
  int64_t fewest_averages_ = INT64_MAX;
};

}  // namespace knell::io
