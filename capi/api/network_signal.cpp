// What a network holds over its band, and a waveform as it sees it.

#include "capi/api/network.hpp"
#include "capi/boundary.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/detector/network.hpp"
#include "lib/postmerger/injection.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

Span<const Complex> waveform_of(const knell_network& network, const double* data, int64_t length,
                                std::string_view name) {
  const Span<const Complex> waveform = complex_input(data, length, name);
  require(waveform.size() <= network.band.sample_count, name, " has ", waveform.size(),
          " samples, more than the segment's ", network.band.sample_count);
  return waveform;
}

postmerger::Injection injection_of(const knell_injection& stated, const detector::Band& band,
                                   Span<const postmerger::Instrument> instruments) {
  postmerger::Injection injection = {band, instruments};
  const double strength = given(stated.snr) ? stated.snr : stated.scale;
  require(strength >= 0 && std::isfinite(strength), given(stated.snr) ? "snr" : "scale", " is ",
          strength, "; expected a finite number, 0 or more");
  if (given(stated.snr)) {
    injection.network_snr = stated.snr;
  } else {
    injection.scale = stated.scale;
  }
  if (stated.add_noise != 0) injection.noise_seed = stated.seed;
  return injection;
}

Span<Complex> spectrum_of(const detector::Band& band, double* data, int64_t length) {
  rows(data, length, band.bin_count(), 2, "spectrum_per_hz");
  return complex_output(data, length, "spectrum_per_hz");
}

/// Calls `use` with what a transform of the segment needs.
template <class Use>
void with_transform(const detector::Band& band, Use use) {
  KissFourier fourier;
  const Block scratch(detector::network_scratch_size(band));
  Arena arena = scratch.arena();
  value_of(use(fourier, detector::TransformBuffers(band, arena)));
}

}  // namespace

knell_status knell_network_get_psd(const knell_network* network, int64_t detector,
                                   double* psd_per_hz, int64_t length, knell_error* error) {
  return guard(error, [&] {
    const auto& psd = detector_at(network, detector).psd_per_hz;
    copy(psd, rows(psd_per_hz, length, psd.size(), 1, "psd_per_hz").flat());
  });
}

knell_status knell_network_get_spectrum(const knell_network* network, int64_t detector,
                                        double* spectrum_per_hz, int64_t length,
                                        knell_error* error) {
  return guard(error, [&] {
    const auto& one = detector_at(network, detector);
    require(!one.strain_per_hz.empty(), "the detector ", one.site->name, " has no data");
    copy(one.strain_per_hz, spectrum_of(network->band, spectrum_per_hz, length));
  });
}

knell_status knell_network_project(const knell_network* network, int64_t detector,
                                   const double* waveform, int64_t waveform_length,
                                   double* spectrum_per_hz, int64_t length, knell_error* error) {
  return guard(error, [&] {
    const auto& response = detector_at(network, detector).response;
    const auto& band = network->band;
    const auto strain = waveform_of(*network, waveform, waveform_length, "waveform");
    const auto spectrum = spectrum_of(band, spectrum_per_hz, length);
    with_transform(band, [&](Fourier& fourier, const detector::TransformBuffers& buffers) {
      return detector::project(band, response, strain, fourier, buffers, spectrum);
    });
    require_computed(array(spectrum_per_hz, length, "spectrum_per_hz"), "waveform");
  });
}

knell_status knell_network_get_amplitude(const knell_network* network, const double* waveform,
                                         int64_t waveform_length, double* amplitude_per_hz,
                                         int64_t length, knell_error* error) {
  return guard(error, [&] {
    const auto& band = deref(network, "network").band;
    const auto strain = waveform_of(*network, waveform, waveform_length, "waveform");
    const auto amplitude = rows(amplitude_per_hz, length, band.bin_count(), 1, "amplitude_per_hz");
    with_transform(band, [&](Fourier& fourier, const detector::TransformBuffers& buffers) {
      return detector::amplitude_spectrum(band, strain, fourier, buffers, amplitude.flat());
    });
    require_computed(amplitude.flat(), "waveform");
  });
}

knell_status knell_network_get_inner_product(const knell_network* network, int64_t detector,
                                             const double* a, const double* b, int64_t length,
                                             double* product, knell_error* error) {
  return guard(error, [&] {
    const auto& psd = detector_at(network, detector).psd_per_hz;
    const auto& band = network->band;
    rows(a, length, band.bin_count(), 2, "a");
    deref(product, "product") = detector::inner_product(band, complex_input(a, length, "a"),
                                                        complex_input(b, length, "b"), psd);
    require_computed({product, 1}, "a or b");
  });
}

knell_status knell_network_get_snr(const knell_network* network, const double* waveform,
                                   int64_t length, double* snr, knell_error* error) {
  return guard(error, [&] {
    const auto& band = deref(network, "network").band;
    KissFourier fourier;
    const Block scratch(detector::network_scratch_size(band));
    deref(snr, "snr") = value_of(detector::network_snr(
        band, network->observations(), waveform_of(*network, waveform, length, "waveform"), fourier,
        scratch.arena()));
    require_computed({snr, 1}, "waveform");
  });
}

knell_status knell_network_get_fitting_factor(const knell_network* network, const double* a,
                                              const double* b, int64_t length,
                                              double* fitting_factor, knell_error* error) {
  return guard(error, [&] {
    const auto& band = deref(network, "network").band;
    KissFourier fourier;
    const Block scratch(detector::network_scratch_size(band));
    const auto overlap = detector::fitting_factor(
        band, network->observations(), waveform_of(*network, a, length, "a"),
        waveform_of(*network, b, length, "b"), fourier, scratch.arena());
    require(overlap.ok(), "a waveform with no power in the band has no fitting factor");
    deref(fitting_factor, "fitting_factor") = *overlap;
    require_computed({fitting_factor, 1}, "a or b");
  });
}

knell_status knell_injection_init(knell_injection* injection, int64_t size, knell_error* error) {
  const knell_injection defaults = {
      .size = sizeof(knell_injection), .snr = kNotGiven, .scale = 1, .add_noise = 1, .seed = 1};
  return initialise(injection, size, defaults, error);
}

knell_status knell_network_inject(const knell_network* network, knell_injection* injection,
                                  double* waveform, int64_t waveform_length, double* strain,
                                  int64_t strain_length, knell_error* error) {
  return guard(error, [&] {
    const auto& band = deref(network, "network").band;
    require(!network->detectors.empty(), "the network has no detector");
    require_finite(rows(waveform, waveform_length, band.sample_count / 2, 2, "waveform").flat(),
                   "waveform");
    const auto series =
        rows(strain, strain_length, network->detectors.size(), band.sample_count, "strain");

    Vector<postmerger::Instrument> instruments;
    instruments.reserve(network->detectors.size());
    for (const auto& one : network->detectors) {
      instruments.push_back(
          {one.noise(), detector::response(*one.site, network->source, network->centred_start())});
    }
    const auto plan = injection_of(sized(injection, "injection"), band, instruments);
    KissFourier fourier;
    const Block scratch(postmerger::injection_scratch_size(plan));
    const auto done =
        postmerger::inject(plan, complex_output(waveform, waveform_length, "waveform"), fourier,
                           scratch.arena(), series);
    require(done.ok(), "the waveform has no power in the band, or is too loud to represent");
    injection->snr = done->network_snr;
    injection->scale = done->scale;
  });
}
