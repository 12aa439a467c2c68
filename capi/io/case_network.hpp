#pragma once

#include <string>
#include <vector>

#include "capi/io/calls.hpp"
#include "capi/io/case_table.hpp"
#include "capi/io/noise_file.hpp"

namespace knell::io {

/// A network of ground detectors, with the settings that it was made from.
struct Network {
  explicit Network(const knell_network_options& settings);

  void add_detector(const std::string& name, detector::NoiseTable noise);

  // A detector is named by its place in `names`.
  [[nodiscard]] knell_response response(int64_t detector) const;
  /// Over the band. The spectrum has a real and an imaginary part for each bin.
  [[nodiscard]] std::vector<double> psd_per_hz(int64_t detector) const;
  [[nodiscard]] std::vector<double> spectrum_per_hz(int64_t detector) const;

  knell_network_options options;
  Owned<knell_network> handle;
  knell_band band;
  std::vector<std::string> names;       ///< Of the detectors, as they were added.
  std::vector<std::string> advisories;  ///< About a case's strain and noise.
};

/// "ET" stands for the triangle's three interferometers, and any other name for itself.
std::vector<std::string> interferometers_of(const std::string& detector);

std::string default_noise_of(const std::string& interferometer);
detector::NoiseTable built_in_noise(const std::string& curve);

/// From the sky position in [source], and from [data] and each [[detector]].
Network read_network(const CaseTable& top);

}  // namespace knell::io
