// Arrays of TDI data, as they are analysed and as they are simulated.

#include "capi/api/tdi_data.hpp"

#include "capi/boundary.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/mbhb/nulls.hpp"
#include "lib/mbhb/segment.hpp"
#include "lib/mbhb/simulated_series.hpp"
#include "lib/mbhb/simulation.hpp"
#include "lib/mbhb/window.hpp"

using namespace knell;
using namespace knell::capi;
using mbhb::Observation;

namespace {

constexpr double kShortestSegmentS = 600;
constexpr double kLongestSegmentS = 1e9;
constexpr double kHighestHz = 1e4;

/// The paper's grid.
constexpr knell_tdi_layout kDefaultLayout = {.size = sizeof(knell_tdi_layout),
                                             .domain = KNELL_DOMAIN_FREQUENCY,
                                             .channel_count = 2,
                                             .first_bin = 1,
                                             .step_s = 15,
                                             .start_time_s = kNotGiven,
                                             .duration_s = data::kDayS,
                                             .time_origin_s = kNotGiven,
                                             .minimum_frequency_hz = kNotGiven,
                                             .maximum_frequency_hz = kNotGiven};

std::optional<double> band_limit(double frequency_hz, std::string_view name) {
  if (!given(frequency_hz)) return std::nullopt;
  // Infinity is no limit.
  const bool is_possible = frequency_hz <= kHighestHz || std::isinf(frequency_hz);
  require(frequency_hz >= 0 && is_possible, name, " is ", frequency_hz,
          "; expected a frequency in Hz");
  return frequency_hz;
}

Vector<double> psd_on_bins(const detector::TdiNoise& noise, double duration_s, size_t first_bin,
                           size_t count) {
  require(count <= Observation::kMaxBinCount, "the band has ", count, " bins; expected at most ",
          Observation::kMaxBinCount, ", so lower maximum_frequency or the duration");
  Vector<double> psd(count);
  const Status status = detector::tdi_psd(noise, duration_s, first_bin, absl::MakeSpan(psd));
  if (!status.ok() && noise.table) {
    refuse("the band has bins from ", static_cast<double>(first_bin) / duration_s, " to ",
           static_cast<double>(first_bin + count - 1) / duration_s,
           " Hz, but the noise table covers only ", noise.table->minimum_hz(), " to ",
           noise.table->maximum_hz(), " Hz; set minimum_frequency and maximum_frequency");
  }
  value_of(status);
  return psd;
}

/// Says which of its inputs a segment was refused for.
[[noreturn]] void refuse_segment(const mbhb::TdiSeries& series, const mbhb::SegmentRequest& asked) {
  const double step_s = series.step_s;
  const double end_s = series.start_s + static_cast<double>(series.channels[0].size()) * step_s;
  const double slack_s = step_s / 2;
  require(asked.start_s >= series.start_s - slack_s &&
              asked.start_s + asked.duration_s <= end_s + slack_s,
          "the segment runs from ", asked.start_s, " to ", asked.start_s + asked.duration_s,
          " s, but the series only from ", series.start_s, " to ", end_s, " s");
  require(asked.maximum_hz.value_or(0) <= 1 / step_s / 2, "maximum_frequency is ",
          asked.maximum_hz.value_or(0), " Hz, above the Nyquist frequency of ", 1 / step_s / 2);
  refuse("expected 1 to ", Observation::kMaxBinCount,
         " bins between minimum_frequency and maximum_frequency, from at most ",
         detector::kMaxSegmentSamples, " samples; the segment has ",
         std::floor(asked.duration_s / step_s), " samples of ", step_s, " s");
}

void simulate_spectrum(SpaceDetector detector, const knell_tdi_layout& layout,
                       const std::optional<mbhb::Point>& point, const uint64_t* noise_seed,
                       Rows<Complex> spectrum) {
  detector.observatory.time_origin_s = layout.time_origin_s;
  detector.observatory.earliest_time_s = layout.start_time_s;
  if (point) {
    value_of(mbhb::signal_spectrum(detector.observatory, *point, layout.duration_s,
                                   layout.first_bin, spectrum[0], spectrum[1]));
  }
  if (noise_seed == nullptr) return;
  const auto psd =
      psd_on_bins(detector.noise, layout.duration_s, layout.first_bin, spectrum.width());
  value_of(mbhb::add_spectrum_noise(psd, layout.duration_s, *noise_seed, spectrum[0], spectrum[1]));
}

void simulate_series(const SpaceDetector& detector, const knell_tdi_layout& layout,
                     const std::optional<mbhb::Point>& point, const uint64_t* noise_seed,
                     Rows<double> series) {
  const mbhb::Sampling sampling = {layout.time_origin_s, layout.step_s, series.width()};
  const auto scratch = [](const Result<size_t>& size) {
    require(size.ok(), "the series would be a slice of one with over ", mbhb::kMaxSimulatedSamples,
            " samples; choose a longer sample step, a shorter duration, or a lower chirp_mass, "
            "whose ringdown is shorter");
    return Block(*size);
  };
  KissFourier fourier;
  if (point) {
    const mbhb::Observatory& observatory = detector.observatory;
    const Block block = scratch(mbhb::signal_series_scratch_size(observatory, *point, sampling));
    value_of(mbhb::signal_series(observatory, *point, sampling, fourier, block.arena(),
                                 series_channels(series)));
  }
  if (noise_seed == nullptr) return;
  const Block block = scratch(mbhb::noise_series_scratch_size(sampling));
  value_of(mbhb::add_series_noise(detector.noise, sampling, *noise_seed, fourier, block.arena(),
                                  series_channels(series)));
}

}  // namespace

knell_tdi_layout knell::capi::complete(knell_tdi_layout layout, double reference_time_s) {
  require_within(layout.domain, KNELL_DOMAIN_FREQUENCY, KNELL_DOMAIN_TIME, "domain");
  require(layout.duration_s >= kShortestSegmentS && layout.duration_s <= kLongestSegmentS,
          "duration is ", layout.duration_s, " s; expected ", kShortestSegmentS, " to ",
          kLongestSegmentS);
  if (layout.domain == KNELL_DOMAIN_TIME) {
    require_within(layout.channel_count, 2, 3, "channel_count");
    require_positive(layout.step_s, "the sample step");
  } else {
    require(layout.channel_count == 2, "a spectrum has ", layout.channel_count,
            " channels; expected 2, A and E");
    require_within(layout.first_bin, 1, Observation::kMaxBinCount, "first_bin");
  }
  if (!given(layout.start_time_s)) {
    layout.start_time_s = mbhb::default_start_time_s(reference_time_s, layout.duration_s,
                                                     layout.domain == KNELL_DOMAIN_TIME);
  }
  if (!given(layout.time_origin_s)) layout.time_origin_s = layout.start_time_s;
  require_time(layout.start_time_s, "start_time");
  require_time(layout.time_origin_s, "time_origin");
  return layout;
}

TdiData::TdiData(const knell_observatory* observatory, const knell_tdi_layout* stated,
                 const double* data, int64_t length) {
  const SpaceDetector detector(observatory, sized(stated, "layout").domain);
  const knell_tdi_layout layout = complete(*stated, observatory->reference_time_s);
  observation_.observatory = detector.observatory;
  if (layout.domain == KNELL_DOMAIN_TIME) {
    transform_series(layout, array(data, length, "data"));
  } else {
    cut_spectrum(layout, complex_input(data, length, "data"));
  }
  psd_per_hz_ = psd_on_bins(detector.noise, observation_.duration_s, observation_.first_bin,
                            observation_.a_per_hz.size());
  observation_.psd_per_hz = psd_per_hz_;
  const size_t masked = value_of(mbhb::mask_nulls(observation_, absl::MakeSpan(psd_per_hz_)));
  require(masked < psd_per_hz_.size(), "every bin of the band is too near a null of the TDI; ",
          "widen the band or lengthen the segment");
}

double TdiData::start_time_s() const {
  const auto& window = observation_.window;
  return window ? window->start_s : observation_.observatory.earliest_time_s;
}

void TdiData::cut_spectrum(const knell_tdi_layout& layout, Span<const Complex> spectrum) {
  const Rows<const Complex> channels = channel_rows(spectrum, layout);
  const double duration_s = layout.duration_s;
  const auto lowest = static_cast<double>(layout.first_bin);
  const double highest = lowest + static_cast<double>(channels.width() - 1);
  const double minimum_hz =
      band_limit(layout.minimum_frequency_hz, "minimum_frequency").value_or(0);
  const double maximum_hz =
      band_limit(layout.maximum_frequency_hz, "maximum_frequency").value_or(math::kInfinity);
  const double first = std::max(lowest, detector::first_bin_from(minimum_hz, duration_s));
  const double last = std::min(highest, detector::last_bin_up_to(maximum_hz, duration_s));
  require(first <= last, "no bin is between minimum_frequency and maximum_frequency; the spectrum ",
          "runs from ", lowest / duration_s, " to ", highest / duration_s, " Hz");

  const auto skipped = static_cast<size_t>(first - lowest);
  const auto count = static_cast<size_t>(last - first + 1);
  observation_.observatory.time_origin_s = layout.time_origin_s;
  observation_.observatory.earliest_time_s = layout.start_time_s;
  observation_.duration_s = duration_s;
  observation_.first_bin = static_cast<size_t>(first);
  observation_.a_per_hz = channels[0].subspan(skipped, count);
  observation_.e_per_hz = channels[1].subspan(skipped, count);
}

void TdiData::transform_series(const knell_tdi_layout& layout, Span<const double> samples) {
  const mbhb::TdiSeries series = {layout.time_origin_s, layout.step_s,
                                  series_channels(channel_rows(samples, layout))};
  const mbhb::SegmentRequest request = {
      layout.start_time_s, layout.duration_s,
      band_limit(layout.minimum_frequency_hz, "minimum_frequency"),
      band_limit(layout.maximum_frequency_hz, "maximum_frequency")};
  const Result<mbhb::Segment> segment = mbhb::plan_segment(series, request);
  if (!segment.ok()) refuse_segment(series, request);

  transformed_.resize(2 * segment->band.bin_count());
  const Rows<Complex> spectra(transformed_.data(), 2, segment->band.bin_count());
  KissFourier fourier;
  const Block scratch(mbhb::segment_scratch_size(*segment));
  require(
      mbhb::transform_segment(series, *segment, fourier, scratch.arena(), spectra[0], spectra[1])
          .ok(),
      "a sample in the segment is not finite, or is far too large");
  observation_.observatory.time_origin_s = segment->window.start_s;
  observation_.duration_s = segment->window.duration_s;
  observation_.first_bin = segment->band.first_bin;
  observation_.a_per_hz = spectra[0];
  observation_.e_per_hz = spectra[1];
  observation_.window = segment->window;
}

knell_status knell_tdi_layout_init(knell_tdi_layout* layout, int64_t size, knell_error* error) {
  return initialise(layout, size, kDefaultLayout, error);
}

knell_status knell_mbhb_simulate(const knell_observatory* observatory,
                                 const knell_tdi_layout* layout, const double* point,
                                 int64_t dimension, const uint64_t* noise_seed, double* data,
                                 int64_t length, knell_error* error) {
  return guard(error, [&] {
    const SpaceDetector detector(observatory, sized(layout, "layout").domain);
    const knell_tdi_layout whole = complete(*layout, observatory->reference_time_s);
    std::optional<mbhb::Point> source;
    if (point != nullptr) source = mbhb_point(point, dimension);
    const Span<double> values = array(data, length, "data");
    fill(values, 0.0);
    if (whole.domain == KNELL_DOMAIN_TIME) {
      simulate_series(detector, whole, source, noise_seed, channel_rows(values, whole));
    } else {
      simulate_spectrum(detector, whole, source, noise_seed,
                        channel_rows(complex_output(data, length, "data"), whole));
    }
  });
}
