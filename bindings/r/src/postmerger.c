/* Post-merger signals. */

#include "entries.h"

enum { QUANTILE_COUNT = 3 };

static const char* const kPresets[] = {
    [KNELL_PRESET_DEFAULT] = "default", [KNELL_PRESET_PAPER] = "paper", NULL};
static const char* const kGates[] = {
    [KNELL_GATE_AUTO] = "auto", [KNELL_GATE_ON] = "on", [KNELL_GATE_OFF] = "off", NULL};
static const char* const kOscillators[] = {[KNELL_OSCILLATOR_PEAK] = "peak",
                                           [KNELL_OSCILLATOR_SPIRAL] = "spiral",
                                           [KNELL_OSCILLATOR_2M0] = "2m0",
                                           [KNELL_OSCILLATOR_HIGH] = "high",
                                           NULL};

SEXP r_predict_binary(SEXP settings) {
  READ(binary, binary, settings);
  knell_prediction prediction;
  check(knell_binary_predict(&binary, &prediction, &failure));
  return from_record(&prediction_record, &prediction);
}

/* From a list of names. */
static const int64_t* as_oscillators(SEXP names) {
  int64_t* oscillators = (int64_t*)R_alloc(Rf_xlength(names), sizeof *oscillators);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    oscillators[i] = as_choice(VECTOR_ELT(names, i), "an oscillator", kOscillators);
  }
  return oscillators;
}

SEXP r_postmerger_priors(SEXP settings, SEXP oscillators, SEXP preset, SEXP truncate_sigma) {
  READ(binary, binary, settings);
  const int64_t count = Rf_xlength(oscillators);
  const int64_t dimension = count * KNELL_PARAMETERS_PER_OSCILLATOR;
  knell_prior* priors = (knell_prior*)R_alloc(dimension, sizeof *priors);
  check(knell_postmerger_get_priors(
      &binary, as_choice(preset, "preset", kPresets), as_real(truncate_sigma, "truncate_sigma"),
      as_oscillators(oscillators), count, priors, dimension, &failure));
  return from_priors(priors, dimension);
}

SEXP r_postmerger_waveform(SEXP point, SEXP sample_rate_hz, SEXP sample_count) {
  const numbers source = as_reals(point, "point");
  SEXP waveform = PROTECT(Rf_allocVector(CPLXSXP, as_count(sample_count, "sample_count")));
  const numbers cells = as_complexes(waveform, "waveform");
  check(knell_postmerger_get_waveform(source.values, source.length,
                                      as_real(sample_rate_hz, "sample_rate_hz"), cells.values,
                                      cells.length, &failure));
  UNPROTECT(1);
  return waveform;
}

SEXP r_resample(SEXP time_s, SEXP strain, SEXP sample_rate_hz, SEXP sample_count) {
  const numbers times = as_reals(time_s, "time_s");
  const numbers given = as_complexes(strain, "strain");
  SEXP waveform = PROTECT(Rf_allocVector(CPLXSXP, as_count(sample_count, "sample_count")));
  const numbers cells = as_complexes(waveform, "waveform");
  check(knell_postmerger_resample(times.values, times.length, given.values, given.length,
                                  as_real(sample_rate_hz, "sample_rate_hz"), cells.values,
                                  cells.length, &failure));
  UNPROTECT(1);
  return waveform;
}

SEXP r_postmerger(SEXP network, SEXP gate) {
  check(
      knell_network_set_gate(GET(network, network), as_choice(gate, "gate", kGates), 0, &failure));
  MAKE(model, postmerger, knell_postmerger_create, GET(network, network));
  UNPROTECT(1);
  return model;
}

SEXP r_postmerger_noise_evidence(SEXP model) {
  double log_evidence;
  check(knell_postmerger_get_noise_evidence(GET(postmerger, model), &log_evidence, &failure));
  return Rf_ScalarReal(log_evidence);
}

SEXP r_spectral_peaks(SEXP model, SEXP points, SEXP pool) {
  const point_rows rows = as_points(points);
  SEXP peak_hz = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(knell_postmerger_get_spectral_peaks(GET(postmerger, model), rows.values, rows.length,
                                            REAL(peak_hz), rows.count, pool_or_null(pool),
                                            &failure));
  UNPROTECT(1);
  return peak_hz;
}

SEXP r_reconstruct(SEXP model, SEXP network, SEXP points, SEXP pool) {
  const knell_band band = band_of(network);
  const point_rows rows = as_points(points);
  SEXP parts = PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"waveform", "amplitude_per_hz", ""}));
  const numbers waveforms = as_complexes(
      put(parts, 0, new_matrix(CPLXSXP, band.sample_count / 2, QUANTILE_COUNT)), "waveform");
  SEXP amplitude = put(parts, 1, new_matrix(REALSXP, band.bin_count, QUANTILE_COUNT));
  check(knell_postmerger_reconstruct(
      GET(postmerger, model), rows.values, rows.length, rows.dimension, waveforms.values,
      waveforms.length, REAL(amplitude), XLENGTH(amplitude), pool_or_null(pool), &failure));
  UNPROTECT(1);
  return parts;
}
