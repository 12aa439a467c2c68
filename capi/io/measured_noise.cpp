#include "capi/io/measured_noise.hpp"

#include <absl/strings/str_format.h>

#include <map>

#include "lib/detector/gaps.hpp"
#include "lib/detector/line_removal.hpp"
#include "lib/detector/noise_estimate.hpp"
#include "lib/detector/noise_lines.hpp"

namespace knell::io {

using capi::length_of;
using capi::require;

namespace {

/// Far outside the PSD of any detector, built or planned.
constexpr double kQuietestPsdPerHz = 1e-54;
constexpr double kLoudestPsdPerHz = 1e-30;

detector::Band band_of(const Network& network) {
  const knell_band& band = network.band;
  return {static_cast<size_t>(band.sample_count), network.options.sample_rate_hz,
          static_cast<size_t>(band.first_bin),
          static_cast<size_t>(band.first_bin + band.bin_count)};
}

detector::GpsTime merger_of(const Network& network) {
  return detector::GpsTime::from_seconds(network.options.geocent_time_s);
}

detector::Surroundings surroundings_of(const StrainFile& file, const Network& network) {
  return {file.strain, file.sample_rate_hz, merger_of(network) - file.start,
          network.options.duration_s};
}

detector::EvenPsd rows_of(const MeasuredNoise& measured) {
  return {measured.resolution_hz(), measured.noise.psd_per_hz};
}

/// Among those of the band.
size_t quietest_row(const MeasuredNoise& measured, const Network& network) {
  const detector::Band band = band_of(network);
  const detector::NoiseTable table = measured.noise.table();
  const size_t first = table.row_below(band.frequency_hz(0));
  const size_t last = table.row_below(band.frequency_hz(band.bin_count() - 1));
  const auto rows = table.psd_per_hz.subspan(first, last + 1 - first);
  return first + (std::ranges::min_element(rows) - rows.begin());
}

}  // namespace

bool can_measure_noise(const StrainFile& file, const Network& network) {
  return detector::plan_welch(surroundings_of(file, network)).average_count >=
         detector::kMinAverages;
}

MeasuredNoise measure_noise(const StrainFile& file, const Network& network) {
  const detector::Surroundings data = surroundings_of(file, network);
  std::vector<double> frequency_hz(KNELL_NOISE_MAX_ROWS);
  std::vector<double> psd_per_hz(KNELL_NOISE_MAX_ROWS);
  int64_t row_count = 0;
  int64_t averages = 0;
  call(knell_noise_estimate, file.strain.data(), length_of(file.strain), data.sample_rate_hz,
       data.merger_s, data.duration_s, frequency_hz.data(), psd_per_hz.data(),
       length_of(psd_per_hz), &row_count, &averages);
  frequency_hz.resize(row_count);
  psd_per_hz.resize(row_count);
  return {{std::move(frequency_hz), std::move(psd_per_hz)}, averages};
}

void require_calibrated(const MeasuredNoise& measured, const Network& network) {
  const double quietest = measured.noise.psd_per_hz[quietest_row(measured, network)];
  require(quietest < kLoudestPsdPerHz,
          absl::StrFormat("the strain's noise is over %.2g/sqrt(Hz) throughout the band; expected "
                          "calibrated strain, neither whitened nor rescaled",
                          std::sqrt(quietest)));
}

void require_unfiltered(const MeasuredNoise& measured, const Network& network) {
  const size_t row = quietest_row(measured, network);
  require(measured.noise.psd_per_hz[row] > kQuietestPsdPerHz, "the strain has next to no noise at ",
          measured.noise.frequency_hz[row], " Hz, as if it were filtered or upsampled; expected ",
          "unfiltered strain, or a minimum_frequency and maximum_frequency that leave that out. ",
          "For a signal without noise, name a curve with noise, psd_file or asd_file");
}

void mark_gated_gaps(StrainFile& file, const Network& network) {
  const StrainRequest request = {merger_of(network), network.options.duration_s};
  std::vector<double> marked = file.strain;
  for (size_t n = 0; n < marked.size(); ++n) {
    if (marked[n] != 0 || !detector::is_gap(file.strain, n)) continue;
    const detector::GpsTime time = file.start + static_cast<double>(n) / file.sample_rate_hz;
    if (request.touches_segment(time, time)) {
      capi::refuse(absl::StrFormat(
          "the strain has a gap at GPS %.6f, where it is zero; expected data throughout the "
          "merger's segment",
          time.seconds()));
    }
    marked[n] = capi::kNotGiven;
  }
  file.strain = std::move(marked);
}

std::optional<RaisedCurve> raise_curve(const NoiseFile& curve, const MeasuredNoise& measured,
                                       const Network& network) {
  const detector::EvenPsd estimate = rows_of(measured);
  std::vector<double> usual(estimate.psd_per_hz.size());
  std::vector<double> raised(usual.size());
  detector::find_excess(estimate, curve.table(), band_of(network), absl::MakeSpan(usual),
                        absl::MakeSpan(raised));

  std::map<double, double> rows;
  for (size_t i = 0; i < curve.frequency_hz.size(); ++i) {
    rows[curve.frequency_hz[i]] = curve.psd_per_hz[i];
  }
  RaisedCurve result;
  for (size_t k = 0; k < raised.size(); ++k) {
    if (raised[k] == 0) continue;
    rows.erase(rows.upper_bound(estimate.frequency_hz(k - 1)),
               rows.lower_bound(estimate.frequency_hz(k + 1)));
    for (const size_t j : {k - 1, k, k + 1}) {
      rows[estimate.frequency_hz(j)] = std::max(raised[j], usual[j]);
    }
    result.raised_hz += estimate.step_hz;
    if (raised[k] <= result.factor * usual[k]) continue;
    result.factor = raised[k] / usual[k];
    result.loudest_hz = estimate.frequency_hz(k);
  }
  if (result.raised_hz == 0) return std::nullopt;
  for (const auto& [frequency_hz, psd_per_hz] : rows) {
    result.noise.frequency_hz.push_back(frequency_hz);
    result.noise.psd_per_hz.push_back(psd_per_hz);
  }
  return result;
}

bool keeps_lines(const StrainFile& file, const Network& network) {
  return detector::line_removal_margin(file.series(), merger_of(network), band_of(network)) == 0;
}

NoiseFile with_leakage(const MeasuredNoise& measured, const Network& network) {
  const detector::Conditioning window = {.roll_off_s = network.options.roll_off_s};
  NoiseFile spread = measured.noise;
  std::vector<double> shares(spread.psd_per_hz.size());
  detector::spread_lines(rows_of(measured), band_of(network),
                         window.taper_s(network.options.duration_s), absl::MakeSpan(shares),
                         absl::MakeSpan(spread.psd_per_hz));
  return spread;
}

}  // namespace knell::io
