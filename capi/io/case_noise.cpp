#include "capi/io/case_noise.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/case.hpp"
#include "lib/detector/line_removal.hpp"
#include "lib/detector/noise_estimate.hpp"
#include "lib/math/elementary.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using capi::require;

namespace {

constexpr std::string_view kEstimate = "estimate";
constexpr std::string_view kOtherNoise =
    "give more strain, or name the noise with psd_file, asd_file or noise";

/// Far outside the PSD of any detector, built or planned.
constexpr double kQuietestPsdPerHz = 1e-54;
constexpr double kLoudestPsdPerHz = 1e-30;

/// A named curve is tried on the segments this far before and after the merger's, and is refused if
/// both have this many times the power that it predicts.
constexpr double kTrialGapS = 0.25;
constexpr double kWrongPower = 2;

/// Room for a reader's rounding at the ends of what it keeps.
constexpr double kSpareS = 0.01;

NoiseFile copy_of(detector::NoiseTable noise) {
  return {{noise.frequency_hz.begin(), noise.frequency_hz.end()},
          {noise.psd_per_hz.begin(), noise.psd_per_hz.end()}};
}

detector::Band band_of(const Network& network) {
  const knell_band& band = network.band;
  return {static_cast<size_t>(band.sample_count), network.options.sample_rate_hz,
          static_cast<size_t>(band.first_bin),
          static_cast<size_t>(band.first_bin + band.bin_count)};
}

/// Filtered or whitened strain has a PSD too, but the signal in it is no longer the model's.
void require_raw_strain(const NoiseFile& noise, const detector::Band& band) {
  const detector::NoiseTable table = noise.table();
  double quietest = math::kInfinity;
  for (size_t i = 0; i < band.bin_count(); ++i) {
    const double psd_per_hz = table.psd_per_hz[table.row_below(band.frequency_hz(i))];
    require(psd_per_hz > kQuietestPsdPerHz, "the strain has next to no noise at ",
            band.frequency_hz(i), " Hz, as if it were filtered or upsampled; expected unfiltered ",
            "strain, or a minimum_frequency and maximum_frequency that leave that out");
    quietest = std::min(quietest, psd_per_hz);
  }
  require(quietest < kLoudestPsdPerHz,
          absl::StrFormat("the strain's noise is over %.2g/sqrt(Hz) throughout the band; expected "
                          "calibrated strain, neither whitened nor rescaled",
                          std::sqrt(quietest)));
}

/// (d|d) over its mean, for the segment `shift_s` after the merger's. 0 if the file lacks it.
double relative_power(const StrainFile& file, const std::string& name, const NoiseFile& noise,
                      const Network& network, double shift_s) {
  knell_network_options options = network.options;
  options.geocent_time_s += shift_s;
  const auto centre = detector::GpsTime::from_seconds(options.geocent_time_s);
  const detector::Band band = band_of(network);
  const Result<size_t> first = detector::first_sample(file.series(), centre, band.sample_count);
  if (detector::line_removal_margin(file.series(), centre, band) == 0) return 0;
  const auto segment = file.series().strain.subspan(*first, band.sample_count);
  if (!std::ranges::all_of(segment, [](double x) { return std::isfinite(x); })) return 0;

  Network trial(options);
  trial.add_detector(name, noise.table());
  knell_network* handle = trial.handle.get();
  call(knell_network_set_strain, handle, 0, file.start.epoch_s, file.start.offset_s,
       file.strain.data(), length_of(file.strain));
  std::vector<double> d(2 * band.bin_count());
  call(knell_network_get_spectrum, handle, 0, d.data(), length_of(d));
  return get<double>(knell_network_get_inner_product, handle, 0, d.data(), d.data(), length_of(d)) /
         static_cast<double>(d.size());
}

}  // namespace

CaseNoise::CaseNoise(CaseTable table, std::string default_curve)
    : table_(std::move(table)), default_curve_(std::move(default_curve)) {
  require(!table_.has("noise") || !(table_.has("psd_file") || table_.has("asd_file")),
          table_.where(), ": give only one of noise, psd_file and asd_file");
  curve_ = read_own_noise(table_);
  if (!table_.has("noise")) return;
  const std::string name = table_.text("noise");
  is_estimated_ = name == kEstimate;
  try {
    if (!is_estimated_) curve_ = copy_of(built_in_noise(name));
  } catch (const capi::Failure& failure) {
    capi::refuse(table_.where("noise"), ": ", failure.what(),
                 ". For a file of your own, use psd_file or asd_file; \"estimate\" measures the "
                 "noise in the strain");
  }
}

double CaseNoise::reach_s(double duration_s) const {
  const double conditioned_s = 1.5 * duration_s + kTrialGapS + detector::kMaxMarginS;
  return std::max(conditioned_s, curve_ ? 0 : detector::kEstimateReachS) + kSpareS;
}

NoiseFile CaseNoise::noise_of(const StrainFile& file, Network& network) {
  if (!curve_ && !is_estimated_) choose(file, network);
  return curve_ ? *curve_ : estimate(file, network);
}

void CaseNoise::check_curve(const StrainFile& file, const Network& network) const {
  if (!curve_ || network.options.window == KNELL_WINDOW_NONE) return;
  const double shift_s = network.options.duration_s + kTrialGapS;
  const auto power_at = [&](double shift) {
    return relative_power(file, network.names.back(), *curve_, network, shift);
  };
  const double before = power_at(-shift_s);
  if (before < kWrongPower) return;
  const double power = std::min(before, power_at(shift_s));
  require(power < kWrongPower,
          absl::StrFormat("before and after the merger, the strain has %.3g times the power that "
                          "its noise curve predicts, so noise or lines would pass for a signal; "
                          "expected a curve measured from it, as noise = \"estimate\" gives",
                          power));
}

void CaseNoise::choose(const StrainFile& file, Network& network) {
  // A segment that was saved with both its ends has one more sample.
  const bool has_more = length_of(file.strain) > network.band.sample_count + 1;
  const bool is_periodic = network.options.window == KNELL_WINDOW_NONE;
  is_estimated_ = has_more && !is_periodic;
  table_.record("noise", is_estimated_ ? kEstimate : default_curve_);
  if (is_estimated_) return;
  curve_ = copy_of(built_in_noise(default_curve_));
  if (is_periodic && !has_more) return;
  network.advisories.push_back(concat(
      table_.text("name"), " has the design curve ", default_curve_, " as its noise, because ",
      is_periodic ? "window is \"none\"" : "its file holds only the segment", "; for real strain, ",
      is_periodic ? "leave out window" : kOtherNoise));
}

NoiseFile CaseNoise::estimate(const StrainFile& file, const Network& network) {
  const knell_network_options& segment = network.options;
  require(segment.window != KNELL_WINDOW_NONE,
          "the noise cannot be estimated with window = \"none\", which is for periodic data");
  const auto merger = detector::GpsTime::from_seconds(segment.geocent_time_s);
  NoiseFile noise = {std::vector<double>(KNELL_NOISE_MAX_ROWS),
                     std::vector<double>(KNELL_NOISE_MAX_ROWS)};
  int64_t row_count = 0;
  int64_t averages = 0;
  try {
    call(knell_noise_estimate, file.strain.data(), length_of(file.strain), file.sample_rate_hz,
         merger - file.start, segment.duration_s, noise.frequency_hz.data(),
         noise.psd_per_hz.data(), length_of(noise.psd_per_hz), &row_count, &averages);
  } catch (const capi::Failure& failure) {
    throw capi::Failure(failure.status(), concat(failure.what(), "; ", kOtherNoise));
  }
  noise.frequency_hz.resize(row_count);
  noise.psd_per_hz.resize(row_count);

  const detector::Band band = band_of(network);
  require_raw_strain(noise, band);
  require(detector::line_removal_margin(file.series(), merger, band) > 0,
          "the strain ends, or has a gap, within ", detector::least_margin_s(band),
          " s of the merger's segment, which is too close to take out its lines; ", kOtherNoise);

  coarsest_hz_ = std::max(coarsest_hz_, noise.frequency_hz[1]);
  fewest_averages_ = std::min(fewest_averages_, averages);
  table_.record("noise_resolution", coarsest_hz_);
  table_.record("noise_averages", fewest_averages_);
  return noise;
}

}  // namespace knell::io
