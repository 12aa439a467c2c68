#pragma once

#include "capi/boundary.hpp"
#include "lib/detector/antenna.hpp"
#include "lib/detector/conditioning.hpp"
#include "lib/detector/noise.hpp"
#include "lib/detector/site.hpp"

struct knell_network : knell::capi::Allocated {
  template <class T>
  using Vector = knell::capi::Vector<T>;

  struct Detector {
    const knell::detector::Site* site = nullptr;
    Vector<double> table_frequency_hz;
    Vector<double> table_psd_per_hz;
    Vector<double> psd_per_hz;             ///< Over the band.
    Vector<knell::Complex> strain_per_hz;  ///< Over the band; empty until data are given.
    knell::detector::Response response;
    /// The segment and its margins, if the data came as a series.
    Vector<double> nearby_strain;
    knell::detector::GpsTime nearby_start;

    [[nodiscard]] knell::detector::NoiseTable noise() const {
      return {table_frequency_hz, table_psd_per_hz};
    }
    [[nodiscard]] knell::detector::StrainSeries nearby_series(
        const knell::detector::Band& band) const {
      return {nearby_start, band.sample_rate_hz, nearby_strain};
    }
  };

  /// Views of the detectors, of which there must be at least one.
  [[nodiscard]] Vector<knell::detector::Observation> observations() const;

  [[nodiscard]] knell::detector::GpsTime centred_start() const {
    return source.geocent_time + -band.duration_s() / 2;
  }

  knell::detector::Band band;
  knell::detector::Source source;
  knell::detector::Conditioning conditioning;
  int64_t gate = KNELL_GATE_AUTO;
  double gate_time_s = 0;
  Vector<Detector> detectors;
};

namespace knell::capi {

/// `Network` is knell_network, const or not.
template <class Network>
auto& detector_at(Network* network, int64_t index) {
  require_within(index, 0, length_of(deref(network, "network").detectors) - 1, "detector");
  return network->detectors[index];
}

/// One detector's data over a band.
struct Conditioned {
  Vector<Complex> strain_per_hz;
  Vector<double> psd_per_hz;
  detector::Response response;

  [[nodiscard]] detector::Observation observation() const {
    return {strain_per_hz, psd_per_hz, response};
  }
};

/// Conditions a series that holds the network's segment, over a band that the noise curve covers.
Conditioned condition(const knell_network& network, const detector::Band& band,
                      const knell_network::Detector& target, const detector::StrainSeries& series);

/// A view of the caller's PSD table, once it is checked.
detector::NoiseTable noise_table_of(const double* frequency_hz, const double* psd_per_hz,
                                    int64_t length);

}  // namespace knell::capi
