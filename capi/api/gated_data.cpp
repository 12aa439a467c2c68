// Finding the inspiral in a network's data, and gating it.

#include "capi/api/gated_data.hpp"

#include <bit>
#include <cmath>

#include "capi/boundary.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/detector/line_removal.hpp"
#include "lib/math/radix_two.hpp"
#include "lib/postmerger/inspiral_search.hpp"

namespace knell::capi {
namespace {

using detector::Band;
using postmerger::InspiralSearch;
using Detector = knell_network::Detector;

/// KissFFT's plans use the heap, which a caller with a workspace avoids by a power of two.
class SegmentFourier {
 public:
  explicit SegmentFourier(const Band& band)
      : twiddles_(std::has_single_bit(band.sample_count) ? band.sample_count / 2 : 0),
        radix_two_(absl::MakeSpan(twiddles_)) {}

  Fourier& get() { return twiddles_.empty() ? static_cast<Fourier&>(kiss_) : radix_two_; }

 private:
  Vector<Complex> twiddles_;
  math::RadixTwoFourier radix_two_;
  KissFourier kiss_;
};

/// The network's band, lowered to where the inspiral is if the strain and its noise curve allow.
Band search_band(const knell_network& network, const Detector& one) {
  Band band = network.band;
  if (one.nearby_strain.empty()) return band;
  const double lowest_hz = std::max(postmerger::kInspiralSearchFromHz, one.noise().minimum_hz());
  auto lowest_bin = static_cast<size_t>(std::ceil(lowest_hz * band.duration_s()));
  // Rounding must not put it outside the curve.
  if (static_cast<double>(lowest_bin) / band.duration_s() < lowest_hz) ++lowest_bin;
  band.first_bin = std::min(band.first_bin, lowest_bin);
  return band;
}

Conditioned as_given(const Detector& one) {
  return {one.strain_per_hz, one.psd_per_hz, one.response};
}

postmerger::InspiralFinding find_inspiral(const knell_network& network) {
  const Block block(
      Arena::measure([&](Arena& arena) { return InspiralSearch(arena, network.band); }));
  Arena arena = block.arena();
  InspiralSearch search(arena, network.band);
  SegmentFourier fourier(network.band);
  for (const Detector& one : network.detectors) {
    const Band band = search_band(network, one);
    const Conditioned data = band.first_bin == network.band.first_bin
                                 ? as_given(one)
                                 : condition(network, band, one, one.nearby_series(band));
    search.add(band, data.observation(), network.gate_time_s, fourier.get());
  }
  return search.finding();
}

/// A sketch misses part of the inspiral near a line, so the rest is sketched again. This many leave
/// a ringing of SNR 1 or less, beside lines of a hundred times the floor.
int sketch_count(double inspiral_snr) {
  return static_cast<int>(std::clamp(std::ceil(std::sqrt(inspiral_snr) / 4), 1.0, 12.0));
}

/// Dividing long strain by a PSD with lines makes the inspiral ring for longer than the segment,
/// which no gate in the segment undoes. So most of the inspiral is taken from the strain first.
Conditioned without_ringing(const knell_network& network, const Detector& one,
                            double inspiral_snr) {
  const detector::GpsTime merger = network.source.geocent_time;
  detector::StrainSeries series = one.nearby_series(network.band);
  if (network.conditioning.window == detector::Window::kNone ||
      detector::line_removal_margin(series, merger, network.band) == 0) {
    return as_given(one);
  }
  const Band band = search_band(network, one);
  const Block block(
      Arena::measure([&](Arena& arena) { return detector::TransformBuffers(band, arena); }));
  Arena arena = block.arena();
  const detector::TransformBuffers buffers(band, arena);
  SegmentFourier fourier(band);
  Vector<double> sketch(band.sample_count);
  Vector<double> rest = one.nearby_strain;
  series.strain = rest;
  const size_t first = value_of(detector::first_sample(series, merger, band.sample_count));
  for (int pass = 0; pass < sketch_count(inspiral_snr); ++pass) {
    const Conditioned seen = condition(network, band, one, series);
    postmerger::sketch_inspiral(band, seen.observation(), network.gate_time_s, fourier.get(),
                                buffers, absl::MakeSpan(sketch));
    for (size_t n = 0; n < sketch.size(); ++n) rest[first + n] -= sketch[n];
  }
  return condition(network, network.band, one, series);
}

}  // namespace

GatedData::GatedData(const knell_network& network) : observations_(network.observations()) {
  const postmerger::InspiralFinding inspiral = find_inspiral(network);
  const bool is_applied =
      network.gate == KNELL_GATE_ON || (network.gate == KNELL_GATE_AUTO && inspiral.is_found);
  const size_t count = observations_.size();
  const size_t bins = network.band.bin_count();
  summary_ = {.is_applied = is_applied ? 1 : 0,
              .time_s = network.gate_time_s,
              .inspiral_snr = inspiral.is_found ? inspiral.snr : 0,
              .degrees_of_freedom = is_applied ? 0 : static_cast<double>(2 * bins * count)};
  if (!is_applied) return;
  spectra_.resize(count * bins);
  modes_.resize(count * postmerger::kMaxHiddenModes * network.band.sample_count / 2);
  for (size_t index = 0; index < count; ++index) add_gate(network, index, inspiral.snr);
}

void GatedData::add_gate(const knell_network& network, size_t index, double inspiral_snr) {
  using postmerger::kMaxHiddenModes;
  const Band& band = network.band;
  const size_t count = observations_.size();
  const Span<Complex> spectrum = Rows(spectra_.data(), count, band.bin_count())[index];
  const Rows<double> modes(modes_.data(), count * kMaxHiddenModes, band.sample_count / 2);
  const Conditioned data = without_ringing(network, network.detectors[index], inspiral_snr);
  const Block scratch(postmerger::gate_scratch_size(band));
  SegmentFourier fourier(network.band);
  gates_.push_back(value_of(postmerger::make_gate(
      band, data.observation(), {network.gate_time_s, inspiral_snr, network.conditioning},
      fourier.get(), scratch.arena(), spectrum,
      modes.slice(index * kMaxHiddenModes, kMaxHiddenModes))));
  observations_[index].strain_per_hz = spectrum;
  observations_[index].response = data.response;
  summary_.degrees_of_freedom += gates_.back().degrees_of_freedom;
}

}  // namespace knell::capi

knell_status knell_network_set_gate(knell_network* network, int64_t gate, double time_s,
                                    knell_error* error) {
  using namespace knell::capi;
  return guard(error, [&] {
    const double reach_s = deref(network, "network").band.duration_s() / 4;
    require_within(gate, KNELL_GATE_AUTO, KNELL_GATE_OFF, "gate");
    require(std::abs(time_s) <= reach_s, "the gate's time is ", time_s,
            " s; expected one within a quarter of the duration, ", reach_s, " s");
    network->gate = gate;
    network->gate_time_s = time_s;
  });
}
