#include "capi/io/postmerger_curves.hpp"

#include "lib/math/elementary.hpp"
#include "lib/postmerger/oscillator.hpp"
#include "lib/postmerger/reconstruction.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using postmerger::kFieldCount;
using postmerger::kLevelNames;

namespace {

/// Enough for a band that is only looked at, at under 1% of a fit's time.
constexpr size_t kOscillatorDraws = 100;

std::vector<double> magnitudes(Span<const double> pairs) {
  std::vector<double> values(pairs.size() / 2);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = std::sqrt(math::square(pairs[2 * i]) + math::square(pairs[2 * i + 1]));
  }
  return values;
}

std::vector<double> seen_by(const Network& network, int64_t detector, Span<const double> waveform) {
  std::vector<double> spectrum(2 * network.band.bin_count);
  call(knell_network_project, network.handle.get(), detector, waveform.data(), length_of(waveform),
       spectrum.data(), length_of(spectrum));
  return magnitudes(spectrum);
}

/// F+^2 + Fx^2, which is what a detector takes of a wave's power, on average over psi.
double antenna_power(const knell_response& response) {
  return math::square(response.f_plus) + math::square(response.f_cross);
}

void add_detectors(const Network& network, Findings& findings) {
  std::vector<double> network_psd(network.band.bin_count);  // Its inverse, while it is summed.
  for (int64_t d = 0; d < length_of(network.names); ++d) {
    const std::vector<double> psd = network.psd_per_hz(d);
    const std::string path = concat("reconstruction/detectors/", network.names[d]);
    findings.entries.push_back({path + "/psd", psd});
    findings.entries.push_back({path + "/data", magnitudes(network.spectrum_per_hz(d))});
    findings.entries.push_back({path + "/median", seen_by(network, d, findings.median_signal)});
    const double gain = antenna_power(network.response(d));
    for (size_t i = 0; i < psd.size(); ++i) network_psd[i] += gain / psd[i];
  }
  for (double& value : network_psd) value = 1 / value;
  findings.entries.push_back({"reconstruction/network_psd", std::move(network_psd)});
}

/// Evenly spaced draws of the oscillator whose parameters start at column `first`.
std::vector<double> oscillator_draws(Rows<const double> points, size_t first) {
  const size_t count = std::min(points.count(), kOscillatorDraws);
  std::vector<double> draws;
  for (size_t i = 0; i < count; ++i) {
    const auto fields = points[i * points.count() / count].subspan(first, kFieldCount);
    draws.insert(draws.end(), fields.begin(), fields.end());
  }
  return draws;
}

void add_oscillators(const knell_band& band, const knell_postmerger* likelihood,
                     const Posterior& posterior, const knell_pool* pool, Findings& findings) {
  const size_t count = posterior.parameters.size() / kFieldCount;
  if (count < 2) return;  // One oscillator's spectrum is the whole signal's.
  std::vector<double> waveforms(kLevelNames.size() * band.sample_count);
  std::vector<double> amplitudes(kLevelNames.size() * band.bin_count);
  const Rows<double> curves(amplitudes.data(), kLevelNames.size(), band.bin_count);
  for (size_t first = 0; first < count * kFieldCount; first += kFieldCount) {
    const std::vector<double> draws = oscillator_draws(posterior.points, first);
    call(knell_postmerger_reconstruct, likelihood, draws.data(), length_of(draws),
         int64_t{kFieldCount}, waveforms.data(), length_of(waveforms), amplitudes.data(),
         length_of(amplitudes), pool);
    const std::string& frequency = posterior.parameters[first + postmerger::kFrequency].name;
    const std::string name = frequency.substr(frequency.find('_') + 1);
    for (size_t level = 0; level < curves.count(); ++level) {
      findings.entries.push_back(
          {concat("reconstruction/oscillators/", name, "/", kLevelNames[level]),
           std::vector(curves[level].begin(), curves[level].end())});
    }
  }
}

}  // namespace

std::vector<double> part_of(Span<const double> pairs, size_t part) {
  std::vector<double> values(pairs.size() / 2);
  for (size_t i = 0; i < values.size(); ++i) values[i] = pairs[2 * i + part];
  return values;
}

void add_fit_curves(const Network& network, const knell_postmerger* likelihood,
                    const Posterior& posterior, const knell_pool* pool, Findings& findings) {
  add_detectors(network, findings);
  add_oscillators(network.band, likelihood, posterior, pool, findings);
}

std::vector<Findings::Entry> signal_curves(const Network& network, Span<const double> waveform) {
  std::vector<double> amplitude(network.band.bin_count);
  call(knell_network_get_amplitude, network.handle.get(), waveform.data(), length_of(waveform),
       amplitude.data(), length_of(amplitude));
  const auto snr = get<double>(knell_network_get_snr, network.handle.get(), waveform.data(),
                               length_of(waveform));
  std::vector<Findings::Entry> entries = {{"signal/h_plus", part_of(waveform, 0)},
                                          {"signal/h_cross", part_of(waveform, 1)},
                                          {"signal/amplitude", std::move(amplitude)},
                                          {"signal/snr", snr}};
  for (int64_t d = 0; d < length_of(network.names); ++d) {
    entries.push_back({"signal/detectors/" + network.names[d], seen_by(network, d, waveform)});
  }
  return entries;
}

}  // namespace knell::io
