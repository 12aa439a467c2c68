#include "capi/io/case_noise.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/case.hpp"
#include "capi/io/measured_noise.hpp"
#include "lib/detector/line_removal.hpp"
#include "lib/detector/noise_estimate.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using capi::require;

namespace {

constexpr std::string_view kEstimate = "estimate";
constexpr std::string_view kTooLittle =
    "there is too little strain around the merger to estimate the noise from, which takes 1 s";
constexpr std::string_view kOtherNoise =
    "give more strain, or name the noise with psd_file, asd_file or noise";

/// An estimate with rows further apart than this is worth a warning.
constexpr double kCoarseHz = 12;

/// Room for a reader's rounding at the ends of what it keeps.
constexpr double kSpareS = 0.01;

NoiseFile copy_of(detector::NoiseTable noise) {
  return {{noise.frequency_hz.begin(), noise.frequency_hz.end()},
          {noise.psd_per_hz.begin(), noise.psd_per_hz.end()}};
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

double CaseNoise::reach_s(const knell_network_options& segment) {
  const double conditioned_s = segment.duration_s / 2 + detector::kMaxMarginS;
  const double measured_s = segment.window == KNELL_WINDOW_NONE ? 0 : detector::kEstimateReachS;
  return std::max(conditioned_s, measured_s) + kSpareS;
}

NoiseFile CaseNoise::noise_of(StrainFile& file, const std::string& name, Network& network) {
  const bool is_periodic = network.options.window == KNELL_WINDOW_NONE;
  const bool is_measurable = !is_periodic && can_measure_noise(file, network);
  if (!curve_ && !is_estimated_) choose(file, is_measurable, network);
  if (curve_) return is_measurable ? checked_curve(file, name, network) : *curve_;
  require(!is_periodic,
          "the noise cannot be estimated with window = \"none\", which is for periodic data");
  require(is_measurable, kTooLittle, "; ", kOtherNoise);
  return estimate(file, name, network);
}

void CaseNoise::choose(const StrainFile& file, bool is_measurable, Network& network) {
  is_estimated_ = is_measurable;
  table_.record("noise", is_estimated_ ? kEstimate : default_curve_);
  if (is_estimated_) return;
  curve_ = copy_of(built_in_noise(default_curve_));
  const std::string choice = concat(table_.text("name"), " has the design curve ", default_curve_,
                                    " as its noise, because ");
  // A segment that was saved with both its ends has one more sample.
  const bool has_more = length_of(file.strain) > network.band.sample_count + 1;
  if (network.options.window != KNELL_WINDOW_NONE) {
    const auto is_data = [](double sample) { return std::abs(sample) > 0; };
    require(!has_more || std::ranges::any_of(file.strain, is_data), kTooLittle, ": it is all zero");
    network.advisories.push_back(concat(choice, kTooLittle, "; for real strain, ", kOtherNoise));
  } else if (has_more) {
    network.advisories.push_back(choice + "window is \"none\"; for real strain, leave out window");
  }
}

NoiseFile CaseNoise::checked_curve(StrainFile& file, const std::string& name, Network& network) {
  const MeasuredNoise measured = measure_noise(file, network);
  require_calibrated(measured, network);
  std::optional<RaisedCurve> raised = raise_curve(*curve_, measured, network);
  if (!raised) return *curve_;
  if (keeps_lines(file, network)) return estimate(file, name, network);
  mark_gated_gaps(file, network);
  network.advisories.push_back(absl::StrFormat(
      "the strain of %s has lines or other noise that its curve lacks, up to %.3g times the curve "
      "at %.0f Hz. They would pass for a signal, so %.0f Hz of the curve are raised to the "
      "strain's own PSD",
      name, raised->factor, raised->loudest_hz, raised->raised_hz));
  return std::move(raised->noise);
}

NoiseFile CaseNoise::estimate(StrainFile& file, const std::string& name, Network& network) {
  MeasuredNoise measured = measure_noise(file, network);
  require_unfiltered(measured, network);
  require_calibrated(measured, network);
  mark_gated_gaps(file, network);
  coarsest_hz_ = std::max(coarsest_hz_, measured.resolution_hz());
  fewest_averages_ = std::min(fewest_averages_, measured.averages);
  table_.record("noise_resolution", coarsest_hz_);
  table_.record("noise_averages", fewest_averages_);

  if (keeps_lines(file, network)) {
    network.advisories.push_back(
        concat("the strain of ", name, " ends, or has a gap, too close to the merger's segment to ",
               "take out its lines. Its PSD is estimated with their leakage, which hides a signal ",
               "near them"));
    return with_leakage(measured, network);
  }
  if (measured.resolution_hz() > kCoarseHz) {
    network.advisories.push_back(absl::StrFormat(
        "the strain of %s is short, so its PSD is estimated only every %.0f Hz, and any line hides "
        "a wide band; %s",
        name, measured.resolution_hz(), kOtherNoise));
  }
  return std::move(measured.noise);
}

}  // namespace knell::io
