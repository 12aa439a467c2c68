// Detectors, noise curves, and setting up a network with its data.

#include "capi/api/network.hpp"

#include "capi/boundary.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/data/noise_curves.hpp"
#include "lib/detector/band.hpp"
#include "lib/detector/line_removal.hpp"
#include "lib/math/elementary.hpp"

using namespace knell;
using namespace knell::capi;
using detector::Band;
using detector::GpsTime;

namespace {

constexpr knell_network_options kDefaultOptions = {
    .size = sizeof(knell_network_options),
    .geocent_time_s = kNotGiven,
    .ra_rad = kNotGiven,
    .dec_rad = kNotGiven,
    .psi_rad = 0,
    .duration_s = 0.125,
    .sample_rate_hz = 16384,
    .minimum_frequency_hz = 500,
    .maximum_frequency_hz = 4990,  // Where the shortest of the built-in noise curves ends.
    .window = KNELL_WINDOW_TUKEY,
    .roll_off_s = 0};

const detector::Site& site_named(const char* name) {
  if (const auto* site = detector::find_site(text_of(name, "detector"))) return *site;
  refuse_name("detector", name, detector::sites());
}

const data::NoiseCurve& curve_named(std::string_view name) {
  if (const auto* curve = data::find_noise_curve(name)) return *curve;
  refuse_name("noise curve", name, data::noise_curves());
}

void require_gps_time(double seconds, std::string_view name) {
  require(std::abs(seconds) <= GpsTime::kLimitSeconds, name, " is ", seconds,
          "; expected a GPS time in seconds");
}

GpsTime start_of(int64_t epoch_s, double offset_s) {
  require_gps_time(static_cast<double>(epoch_s), "epoch_s");
  require_gps_time(offset_s, "offset_s");
  return {epoch_s, offset_s};
}

detector::Source source_of(double ra_rad, double dec_rad, double psi_rad, double gps_time_s) {
  // An angle of more than a turn is almost surely in degrees or hours.
  require(std::abs(ra_rad) <= math::kTwoPi, "ra is ", ra_rad, "; expected radians, 0 to 2 pi");
  require(std::abs(dec_rad) <= math::kPi / 2, "dec is ", dec_rad,
          "; expected radians, -pi/2 to pi/2");
  require(std::abs(psi_rad) <= math::kTwoPi, "psi is ", psi_rad, "; expected radians, 0 to 2 pi");
  require_gps_time(gps_time_s, "geocent_time");
  return {ra_rad, dec_rad, psi_rad, GpsTime::from_seconds(gps_time_s)};
}

Band band_of(const knell_network_options& options) {
  const double duration = options.duration_s;
  const double rate = options.sample_rate_hz;
  const double low = options.minimum_frequency_hz;
  const double high = options.maximum_frequency_hz;
  require_positive(duration, "duration");
  require_positive(rate, "the sample rate");
  const auto samples = detector::segment_sample_count(duration, rate);
  require(samples.ok() || samples.error() != Error::kOutOfRange, "duration is ", duration,
          " s, which at ", rate, " Hz is ", duration * rate, " samples; expected at most ",
          detector::kMaxSegmentSamples);
  require(samples.ok(), "duration is ", duration, " s, which at ", rate, " Hz is ", duration * rate,
          " samples; expected an even whole number, as ",
          2 * std::max(1.0, std::round(duration * rate / 2)) / rate, " s gives");
  require(low >= 0 && low < high, "minimum_frequency is ", low, " Hz and maximum_frequency ", high,
          " Hz; expected 0 <= minimum_frequency < maximum_frequency");
  require(high <= rate / 2, "maximum_frequency is ", high, " Hz, above the Nyquist frequency of ",
          rate / 2, " Hz of data sampled at ", rate, " Hz");
  const auto band = detector::make_band(duration, rate, low, high);
  require(band.ok(), "minimum_frequency is ", low, " Hz and maximum_frequency ", high,
          " Hz, with no Fourier bin between them; bins are ", 1 / duration, " Hz apart");
  return *band;
}

detector::Conditioning conditioning_of(const knell_network_options& options) {
  require_within(options.window, KNELL_WINDOW_TUKEY, KNELL_WINDOW_NONE, "window");
  require(options.roll_off_s >= 0 && options.roll_off_s <= options.duration_s / 4, "roll_off is ",
          options.roll_off_s, " s; expected 0 to a quarter of the duration, ",
          options.duration_s / 4, " s");
  return {options.window == KNELL_WINDOW_NONE ? detector::Window::kNone : detector::Window::kTukey,
          options.roll_off_s};
}

Vector<double> table_psd(const knell_network::Detector& target, const Band& band) {
  Vector<double> psd(band.bin_count());
  value_of(detector::interpolate_psd(target.noise(), band, absl::MakeSpan(psd)));
  return psd;
}

void set_data(knell_network::Detector& target, Conditioned data) {
  target.strain_per_hz = std::move(data.strain_per_hz);
  target.psd_per_hz = std::move(data.psd_per_hz);
  target.response = data.response;
  target.nearby_strain.clear();
}

/// Keeps as much of the series as a gate may need to condition again.
void keep_nearby(const knell_network& network, const detector::StrainSeries& series,
                 knell_network::Detector& target) {
  const Band& band = network.band;
  const size_t segment =
      value_of(detector::first_sample(series, network.source.geocent_time, band.sample_count));
  const bool is_periodic = network.conditioning.window == detector::Window::kNone;
  const double margin = is_periodic ? 0 : detector::kMaxMarginS * band.sample_rate_hz;
  // One more sample allows for the rounding of the new start.
  const auto reach =
      static_cast<size_t>(std::min(margin + 1, static_cast<double>(series.strain.size())));
  const size_t first = segment - std::min(segment, reach);
  const auto kept = series.strain.subspan(first, segment - first + band.sample_count + reach);
  target.nearby_strain.assign(kept.begin(), kept.end());
  target.nearby_start = series.start + static_cast<double>(first) / band.sample_rate_hz;
}

/// The segment, and the series on each side of it as far as any NaN.
detector::StrainSeries around_segment(const detector::StrainSeries& series, GpsTime merger,
                                      const Band& band) {
  const Span<const double> strain = series.strain;
  const auto time_of = [&](size_t n) {
    return series.start + static_cast<double>(n) / series.sample_rate_hz;
  };
  const Result<size_t> segment = detector::first_sample(series, merger, band.sample_count);
  require(segment.ok(), "the data run from GPS ", series.start.seconds(), " to ",
          time_of(strain.size()).seconds(), ", which does not hold the duration of ",
          band.duration_s(), " s centred on geocent_time ", merger.seconds());
  size_t first = *segment;
  size_t end = first;
  while (first > 0 && std::isfinite(strain[first - 1])) --first;
  while (end < strain.size() && std::isfinite(strain[end])) ++end;
  if (end < *segment + band.sample_count) {
    refuse("strain[", end, "] is ", strain[end], ", inside the segment; expected a finite number");
  }
  return {time_of(first), series.sample_rate_hz, strain.subspan(first, end - first)};
}

Result<GpsTime> write_spectrum(const knell_network& network, const Band& band,
                               detector::NoiseTable noise, const detector::StrainSeries& series,
                               detector::CleanSpectrum clean) {
  const GpsTime merger = network.source.geocent_time;
  const size_t margin = detector::line_removal_margin(series, merger, band);
  KissFourier fourier;
  if (margin == 0 || network.conditioning.window == detector::Window::kNone) {
    const Block scratch(detector::conditioning_scratch_size(band));
    return detector::condition(series, merger, band, network.conditioning, fourier, scratch.arena(),
                               clean.strain_per_hz);
  }
  const Block scratch(detector::line_removal_scratch_size(band, margin));
  return detector::condition_without_lines(series, merger, band, network.conditioning, noise,
                                           fourier, scratch.arena(), clean);
}

}  // namespace

Conditioned knell::capi::condition(const knell_network& network, const Band& band,
                                   const knell_network::Detector& target,
                                   const detector::StrainSeries& series) {
  Vector<Complex> spectrum(band.bin_count());
  Vector<double> psd = table_psd(target, band);
  const GpsTime start = value_of(write_spectrum(network, band, target.noise(), series,
                                                {absl::MakeSpan(spectrum), absl::MakeSpan(psd)}));
  return {std::move(spectrum), std::move(psd),
          detector::response(*target.site, network.source, start)};
}

detector::NoiseTable knell::capi::noise_table_of(const double* frequency_hz,
                                                 const double* psd_per_hz, int64_t length) {
  const detector::NoiseTable table = {array(frequency_hz, length, "frequency_hz"),
                                      array(psd_per_hz, length, "psd_per_hz")};
  require(length >= 2, "a noise curve needs at least two frequencies");
  require_finite(table.frequency_hz, "frequency_hz");
  for (int64_t i = 0; i < length; ++i) {
    require(i == 0 || frequency_hz[i] > frequency_hz[i - 1], "frequency_hz[", i, "] is ",
            frequency_hz[i], "; expected increasing frequencies");
    require(psd_per_hz[i] > 0 && std::isfinite(psd_per_hz[i]), "psd_per_hz[", i, "] is ",
            psd_per_hz[i], "; expected a positive number");
  }
  return table;
}

Vector<detector::Observation> knell_network::observations() const {
  require(!detectors.empty(), "the network has no detector");
  Vector<detector::Observation> views;
  views.reserve(detectors.size());
  for (const Detector& one : detectors) {
    views.push_back({one.strain_per_hz, one.psd_per_hz, one.response});
  }
  return views;
}

knell_status knell_detector_get_response(const char* detector, double ra_rad, double dec_rad,
                                         double psi_rad, double gps_time_s,
                                         knell_response* response, knell_error* error) {
  return guard(error, [&] {
    const auto source = source_of(ra_rad, dec_rad, psi_rad, gps_time_s);
    const auto seen = detector::response(site_named(detector), source, source.geocent_time);
    deref(response, "response") = {seen.f_plus, seen.f_cross, seen.arrival_s};
  });
}

knell_status knell_detector_get_noise(const char* detector, const char** curve,
                                      knell_error* error) {
  // The names are string literals, so they end with a NUL.
  return guard(error, [&] { deref(curve, "curve") = site_named(detector).default_noise.data(); });
}

knell_status knell_noise_get_curve(const char* curve, const double** frequency_hz,
                                   const double** psd_per_hz, int64_t* length, knell_error* error) {
  return guard(error, [&] {
    const data::NoiseCurve& found = curve_named(text_of(curve, "curve"));
    deref(frequency_hz, "frequency_hz") = found.frequency_hz.data();
    deref(psd_per_hz, "psd_per_hz") = found.psd_per_hz.data();
    deref(length, "length") = length_of(found.frequency_hz);
  });
}

knell_status knell_network_options_init(knell_network_options* options, int64_t size,
                                        knell_error* error) {
  return initialise(options, size, kDefaultOptions, error);
}

knell_status knell_network_create(const knell_network_options* options, knell_network** network,
                                  knell_error* error) {
  return create(network, error, [&] {
    const knell_network_options& stated = sized(options, "options");
    auto made = std::make_unique<knell_network>();
    made->band = band_of(stated);
    made->source = source_of(stated.ra_rad, stated.dec_rad, stated.psi_rad, stated.geocent_time_s);
    made->conditioning = conditioning_of(stated);
    return made;
  });
}

void knell_network_free(knell_network* network) { delete network; }

knell_status knell_network_get_band(const knell_network* network, knell_band* band,
                                    knell_error* error) {
  return guard(error, [&] {
    const Band& ours = deref(network, "network").band;
    deref(band, "band") = {static_cast<int64_t>(ours.sample_count),
                           static_cast<int64_t>(ours.first_bin),
                           static_cast<int64_t>(ours.bin_count())};
  });
}

knell_status knell_network_add_detector(knell_network* network, const char* detector,
                                        const double* frequency_hz, const double* psd_per_hz,
                                        int64_t length, knell_error* error) {
  return guard(error, [&] {
    const Band& band = deref(network, "network").band;
    const detector::Site& site = site_named(detector);
    for (const auto& other : network->detectors) {
      require(other.site != &site, "the detector ", site.name, " is given twice");
    }
    const data::NoiseCurve& fallback = curve_named(site.default_noise);
    const auto noise = length == 0
                           ? detector::NoiseTable{fallback.frequency_hz, fallback.psd_per_hz}
                           : noise_table_of(frequency_hz, psd_per_hz, length);
    Vector<double> psd(band.bin_count());
    require(detector::interpolate_psd(noise, band, absl::MakeSpan(psd)).ok(), "the band from ",
            "minimum_frequency to maximum_frequency has bins from ", band.frequency_hz(0), " to ",
            band.frequency_hz(band.bin_count() - 1), " Hz, but the noise curve of ", site.name,
            " covers only ", noise.minimum_hz(), " to ", noise.maximum_hz(), " Hz");
    network->detectors.push_back(
        {.site = &site,
         .table_frequency_hz = {noise.frequency_hz.begin(), noise.frequency_hz.end()},
         .table_psd_per_hz = {noise.psd_per_hz.begin(), noise.psd_per_hz.end()},
         .psd_per_hz = std::move(psd),
         .strain_per_hz = {},
         .response = detector::response(site, network->source, network->centred_start()),
         .nearby_strain = {},
         .nearby_start = {}});
  });
}

knell_status knell_network_set_strain(knell_network* network, int64_t detector, int64_t epoch_s,
                                      double offset_s, const double* strain, int64_t length,
                                      knell_error* error) {
  return guard(error, [&] {
    knell_network::Detector& target = detector_at(network, detector);
    const Band& band = network->band;
    const detector::StrainSeries series = around_segment(
        {start_of(epoch_s, offset_s), band.sample_rate_hz, array(strain, length, "strain")},
        network->source.geocent_time, band);
    set_data(target, condition(*network, band, target, series));
    keep_nearby(*network, series, target);
  });
}

knell_status knell_network_set_spectrum(knell_network* network, int64_t detector, int64_t epoch_s,
                                        double offset_s, const double* spectrum_per_hz,
                                        int64_t length, knell_error* error) {
  return guard(error, [&] {
    const Band& band = deref(network, "network").band;
    rows(spectrum_per_hz, length, band.bin_count(), 2, "spectrum_per_hz");
    const GpsTime start = start_of(epoch_s, offset_s);
    const double merger_s = network->source.geocent_time - start;
    require(merger_s >= 0 && merger_s < band.duration_s(), "geocent_time is ", merger_s,
            " s after the first sample, outside the segment of ", band.duration_s(), " s");
    knell_network::Detector& target = detector_at(network, detector);
    const auto spectrum = complex_input(spectrum_per_hz, length, "spectrum_per_hz");
    set_data(target, {{spectrum.begin(), spectrum.end()},
                      table_psd(target, band),
                      detector::response(*target.site, network->source, start)});
  });
}
