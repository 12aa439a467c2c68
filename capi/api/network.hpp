#pragma once

#include <vector>

#include "capi/include/knell.h"
#include "lib/detector/antenna.hpp"
#include "lib/detector/conditioning.hpp"
#include "lib/detector/noise.hpp"
#include "lib/detector/site.hpp"

struct knell_network {
  struct Detector {
    const knell::detector::Site* site = nullptr;
    std::vector<double> table_frequency_hz;
    std::vector<double> table_psd_per_hz;
    std::vector<double> psd_per_hz;             ///< Over the band.
    std::vector<knell::Complex> strain_per_hz;  ///< Over the band; empty until data are given.
    knell::detector::Response response;

    [[nodiscard]] knell::detector::NoiseTable noise() const {
      return {table_frequency_hz, table_psd_per_hz};
    }
  };

  /// Views of the detectors, of which there must be at least one.
  [[nodiscard]] std::vector<knell::detector::Observation> observations() const;

  [[nodiscard]] knell::detector::GpsTime centred_start() const {
    return source.geocent_time + -band.duration_s() / 2;
  }

  knell::detector::Band band;
  knell::detector::Source source;
  knell::detector::Conditioning conditioning;
  std::vector<Detector> detectors;
};

namespace knell::capi {

/// A view of the caller's PSD table, once it is checked.
detector::NoiseTable noise_table_of(const double* frequency_hz, const double* psd_per_hz,
                                    int64_t length);

}  // namespace knell::capi
