/* Ground detectors. */

#include "entries.h"

SEXP r_detector_response(SEXP detector, SEXP ra_rad, SEXP dec_rad, SEXP psi_rad, SEXP gps_time_s) {
  knell_response response;
  check(knell_detector_get_response(as_text(detector, "detector"), as_real(ra_rad, "ra_rad"),
                                    as_real(dec_rad, "dec_rad"), as_real(psi_rad, "psi_rad"),
                                    as_real(gps_time_s, "gps_time_s"), &response, &failure));
  return from_record(&response_record, &response);
}

static SEXP from_curve(const double* frequency_hz, const double* psd_per_hz, int64_t length) {
  SEXP curve = PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"frequency_hz", "psd_per_hz", ""}));
  put(curve, 0, from_reals(frequency_hz, length));
  put(curve, 1, from_reals(psd_per_hz, length));
  UNPROTECT(1);
  return curve;
}

SEXP r_noise_curve(SEXP name) {
  const double* frequency_hz;
  const double* psd_per_hz;
  int64_t length;
  check(
      knell_noise_get_curve(as_text(name, "name"), &frequency_hz, &psd_per_hz, &length, &failure));
  return from_curve(frequency_hz, psd_per_hz, length);
}

SEXP r_estimate_noise(SEXP strain, SEXP sample_rate_hz, SEXP merger_s, SEXP duration_s) {
  const numbers samples = as_reals(strain, "strain");
  double* frequency_hz = scratch(KNELL_NOISE_MAX_ROWS);
  double* psd_per_hz = scratch(KNELL_NOISE_MAX_ROWS);
  int64_t length;
  check(knell_noise_estimate(
      samples.values, samples.length, as_real(sample_rate_hz, "sample_rate_hz"),
      as_real(merger_s, "merger_s"), as_real(duration_s, "duration_s"), frequency_hz, psd_per_hz,
      KNELL_NOISE_MAX_ROWS, &length, NULL, &failure));
  return from_curve(frequency_hz, psd_per_hz, length);
}

SEXP r_network(SEXP settings) {
  READ(options, network_options, settings);
  MAKE(network, network, knell_network_create, &options);
  SEXP parts = PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"handle", "settings", ""}));
  put(parts, 0, network);
  put(parts, 1, from_record(&network_options_record, &options));
  UNPROTECT(2);
  return parts;
}

SEXP r_add_detector(SEXP network, SEXP detector, SEXP frequency_hz, SEXP psd_per_hz) {
  const noise_table noise = as_noise_table(frequency_hz, psd_per_hz);
  check(knell_network_add_detector(GET(network, network), as_text(detector, "detector"),
                                   noise.frequency_hz, noise.psd_per_hz, noise.length, &failure));
  return R_NilValue;
}

knell_band band_of(SEXP network) {
  knell_band band;
  check(knell_network_get_band(GET(network, network), &band, &failure));
  return band;
}

SEXP r_band(SEXP network) {
  const knell_band band = band_of(network);
  return from_record(&band_record, &band);
}

/* Complex data are a spectrum. */
SEXP r_set_data(SEXP network, SEXP index, SEXP epoch_s, SEXP offset_s, SEXP data) {
  const int is_spectrum = Rf_isComplex(data);
  const numbers cells = (is_spectrum ? as_complexes : as_reals)(data, "data");
  check((is_spectrum ? knell_network_set_spectrum : knell_network_set_strain)(
      GET(network, network), as_count(index, "index"), as_count(epoch_s, "epoch_s"),
      as_real(offset_s, "offset_s"), cells.values, cells.length, &failure));
  return R_NilValue;
}

SEXP r_network_snr(SEXP network, SEXP waveform) {
  const numbers signal = as_complexes(waveform, "waveform");
  double snr;
  check(knell_network_get_snr(GET(network, network), signal.values, signal.length, &snr, &failure));
  return Rf_ScalarReal(snr);
}

SEXP r_fitting_factor(SEXP network, SEXP a, SEXP b) {
  const numbers first = as_complexes(a, "a");
  const numbers second = as_complexes(b, "b");
  if (first.length != second.length) refuse("a and b must have the same length");
  double overlap;
  check(knell_network_get_fitting_factor(GET(network, network), first.values, second.values,
                                         first.length, &overlap, &failure));
  return Rf_ScalarReal(overlap);
}

SEXP r_inject(SEXP network, SEXP waveform, SEXP settings, SEXP detector_count) {
  READ(injection, injection, settings);
  SEXP parts =
      PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"strain", "waveform", "snr", "scale", ""}));
  SEXP strain = put(
      parts, 0,
      new_matrix(REALSXP, band_of(network).sample_count, as_count(detector_count, "the count")));
  const numbers scaled = as_complexes(put(parts, 1, Rf_duplicate(waveform)), "waveform");
  check(knell_network_inject(GET(network, network), &injection, scaled.values, scaled.length,
                             REAL(strain), XLENGTH(strain), &failure));
  put(parts, 2, Rf_ScalarReal(injection.snr));
  put(parts, 3, Rf_ScalarReal(injection.scale));
  UNPROTECT(1);
  return parts;
}
