/* Space detectors and massive black holes. */

#include <string.h>

#include "entries.h"

static const char* const kFrames[] = {
    [KNELL_FRAME_BARYCENTRE] = "barycentre", [KNELL_FRAME_DETECTOR] = "detector", NULL};

knell_observatory as_observatory(SEXP parts) {
  READ(observatory, observatory, VECTOR_ELT(parts, 0));
  const noise_table noise = as_noise_table(VECTOR_ELT(parts, 1), VECTOR_ELT(parts, 2));
  observatory.noise_frequency_hz = noise.frequency_hz;
  observatory.noise_psd_per_hz = noise.psd_per_hz;
  observatory.noise_length = noise.length;
  return observatory;
}

/* These two fill in the defaults. */
SEXP r_observatory(SEXP settings) {
  READ(observatory, observatory, settings);
  return from_record(&observatory_record, &observatory);
}

SEXP r_tdi_layout(SEXP settings) {
  READ(layout, tdi_layout, settings);
  return from_record(&tdi_layout_record, &layout);
}

SEXP r_observatory_psd(SEXP observatory, SEXP frequency_hz) {
  enum { WIDTH = 2 };
  const knell_observatory detector = as_observatory(observatory);
  const numbers grid = as_reals(frequency_hz, "frequency_hz");
  double* cells = scratch(WIDTH * grid.length);
  check(knell_observatory_get_psd(&detector, grid.values, grid.length, cells, WIDTH * grid.length,
                                  &failure));
  return from_rows(cells, grid.length, WIDTH);
}

SEXP r_mbhb_priors(void) {
  knell_prior priors[KNELL_MBHB_DIMENSION];
  check(knell_mbhb_get_priors(priors, KNELL_MBHB_DIMENSION, &failure));
  return from_priors(priors, KNELL_MBHB_DIMENSION);
}

SEXP r_mbhb_waveform(SEXP point, SEXP frequency_hz) {
  enum { WIDTH = 3 };
  const numbers source = as_reals(point, "point");
  const numbers grid = as_reals(frequency_hz, "frequency_hz");
  double* cells = scratch(WIDTH * grid.length);
  double peak_hz;
  check(knell_mbhb_get_waveform(source.values, source.length, grid.values, grid.length, cells,
                                WIDTH * grid.length, &peak_hz, &failure));
  const char* names[] = {"amplitude_per_hz", "phase_rad", "time_s", "peak_frequency_hz", ""};
  SEXP parts = PROTECT(Rf_mkNamed(VECSXP, names));
  for (int k = 0; k < WIDTH; ++k) put(parts, k, from_column(cells, grid.length, WIDTH, k));
  put(parts, WIDTH, Rf_ScalarReal(peak_hz));
  UNPROTECT(1);
  return parts;
}

/* Gives a column for each frequency. */
SEXP r_mbhb_response(SEXP observatory, SEXP point, SEXP frequency_hz, SEXP time_origin_s) {
  const knell_observatory detector = as_observatory(observatory);
  const numbers source = as_reals(point, "point");
  const numbers grid = as_reals(frequency_hz, "frequency_hz");
  SEXP spectrum = PROTECT(new_matrix(CPLXSXP, 3, grid.length));
  const numbers cells = as_complexes(spectrum, "spectrum");
  check(knell_mbhb_get_response(&detector, source.values, source.length,
                                as_real(time_origin_s, "time_origin_s"), grid.values, grid.length,
                                cells.values, cells.length, &failure));
  UNPROTECT(1);
  return spectrum;
}

static numbers tdi_cells(const knell_tdi_layout* layout, SEXP data) {
  if (!Rf_isMatrix(data) || Rf_ncols(data) != layout->channel_count) {
    refuse("data must have a column for each of the layout's %.0f channels",
           (double)layout->channel_count);
  }
  return layout->domain == KNELL_DOMAIN_TIME ? as_reals(data, "a time series")
                                             : as_complexes(data, "a spectrum");
}

SEXP r_mbhb_simulate(SEXP observatory, SEXP settings, SEXP point, SEXP length, SEXP noise_seed) {
  const knell_observatory detector = as_observatory(observatory);
  READ(layout, tdi_layout, settings);
  const numbers source = as_reals(point, "point");
  const uint64_t seed = Rf_isNull(noise_seed) ? 0 : as_seed(noise_seed, "noise_seed");
  SEXP data = PROTECT(new_matrix(layout.domain == KNELL_DOMAIN_TIME ? REALSXP : CPLXSXP,
                                 as_count(length, "length"), layout.channel_count));
  const numbers cells = tdi_cells(&layout, data);
  check(knell_mbhb_simulate(&detector, &layout, source.values, source.length,
                            Rf_isNull(noise_seed) ? NULL : &seed, cells.values, cells.length,
                            &failure));
  UNPROTECT(1);
  return data;
}

SEXP r_change_frame(SEXP observatory, SEXP points, SEXP frame) {
  const knell_observatory detector = as_observatory(observatory);
  const point_rows rows = as_points(points);
  double* moved = scratch(rows.length);
  if (rows.length > 0) memcpy(moved, rows.values, rows.length * sizeof *moved);
  check(knell_mbhb_change_frame(&detector, as_choice(frame, "to", kFrames), moved, rows.length,
                                &failure));
  return from_rows(moved, rows.count, rows.dimension);
}

SEXP r_mbhb_sky(SEXP observatory, SEXP points, SEXP reference) {
  const knell_observatory detector = as_observatory(observatory);
  const point_rows rows = as_points(points);
  const int64_t row = as_count(reference, "reference");
  if (row < 1 || row > rows.count) refuse("reference must be the number of a row of points");
  knell_sky sky;
  check(knell_mbhb_get_sky(&detector, rows.values, rows.length, row - 1, &sky, &failure));
  SEXP parts = PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"mode_weights", "area_deg2", ""}));
  put(parts, 0, from_reals(sky.mode_weights, KNELL_SKY_MODE_COUNT));
  put(parts, 1, Rf_ScalarReal(sky.area_deg2));
  UNPROTECT(1);
  return parts;
}

SEXP r_mbhb(SEXP observatory, SEXP settings, SEXP data) {
  const knell_observatory detector = as_observatory(observatory);
  READ(layout, tdi_layout, settings);
  const numbers cells = tdi_cells(&layout, data);
  MAKE(model, mbhb, knell_mbhb_create, &detector, &layout, cells.values, cells.length);
  UNPROTECT(1);
  return model;
}

SEXP r_mbhb_fast(SEXP model, SEXP anchors) {
  const point_rows rows = as_points(anchors);
  MAKE(fast, mbhb, knell_mbhb_create_fast, GET(mbhb, model), rows.values, rows.length);
  UNPROTECT(1);
  return fast;
}

SEXP r_mbhb_info(SEXP model) {
  knell_mbhb_info info;
  check(knell_mbhb_get_info(GET(mbhb, model), &info, &failure));
  return from_record(&mbhb_info_record, &info);
}

SEXP r_mbhb_snr(SEXP model, SEXP points, SEXP pool) {
  const point_rows rows = as_points(points);
  SEXP snr = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(knell_mbhb_get_snr(GET(mbhb, model), rows.values, rows.length, REAL(snr), rows.count,
                           pool_or_null(pool), &failure));
  UNPROTECT(1);
  return snr;
}

SEXP r_mbhb_diagnostics(SEXP sampler) {
  knell_mbhb_diagnostics diagnostics;
  check(knell_mbhb_get_diagnostics(GET(sampler, sampler), &diagnostics, &failure));
  return from_record(&mbhb_diagnostics_record, &diagnostics);
}
