/* Case files and results. */

#include "entries.h"

SEXP r_read_case(SEXP path) {
  MAKE(analysis, case, knell_case_read, as_path(path, "path"));
  UNPROTECT(1);
  return analysis;
}

SEXP r_advisories(SEXP analysis) {
  const char* text;
  check(knell_case_get_advisories(GET(case, analysis), &text, &failure));
  return from_text(text);
}

SEXP r_case_columns(SEXP analysis) {
  const char* text;
  check(knell_case_get_column_names(GET(case, analysis), &text, &failure));
  return from_text(text);
}

SEXP r_read_points(SEXP analysis, SEXP path) {
  MAKE(table, table, knell_case_read_points, GET(case, analysis), as_path(path, "path"));
  const double* cells;
  int64_t row_count;
  int64_t column_count;
  check(knell_table_get(GET(table, table), &cells, &row_count, &column_count, &failure));
  SEXP points = from_rows(cells, row_count, column_count);
  r_close(table);
  UNPROTECT(1);
  return points;
}

SEXP r_check_result_path(SEXP path) {
  check(knell_result_check_path(as_path(path, "output"), &failure));
  return R_NilValue;
}

SEXP r_result(SEXP analysis, SEXP sampler, SEXP sampling_time_s, SEXP pool) {
  MAKE(result, result, knell_result_create, GET(case, analysis), GET(sampler, sampler),
       as_real(sampling_time_s, "sampling_time_s"), pool_or_null(pool));
  UNPROTECT(1);
  return result;
}

SEXP r_describe(SEXP result) {
  const char* text;
  check(knell_result_describe(GET(result, result), &text, &failure));
  return from_text(text);
}

/* For a fit that did not converge, returns the message, which says where the draws went. */
SEXP r_write_result(SEXP result, SEXP path, SEXP pool) {
  const knell_status status = knell_result_write(GET(result, result), as_path(path, "output"),
                                                 pool_or_null(pool), &failure);
  if (status == KNELL_NOT_CONVERGED) return from_text(failure.message);
  check(status);
  return R_NilValue;
}

SEXP r_simulate_postmerger_case(SEXP folder, SEXP settings, SEXP binary_settings) {
  READ(options, simulation_options, settings);
  READ(binary, binary, binary_settings);
  char report[KNELL_MESSAGE_SIZE];
  check(knell_simulation_write(&options, &binary, as_path(folder, "folder"), report, sizeof report,
                               &failure));
  return from_text(report);
}

SEXP r_simulate_mbhb_case(SEXP folder, SEXP settings, SEXP observatory, SEXP layout_settings) {
  READ(options, mbhb_simulation_options, settings);
  READ(layout, tdi_layout, layout_settings);
  const knell_observatory detector = as_observatory(observatory);
  char report[KNELL_MESSAGE_SIZE];
  check(knell_mbhb_simulation_write(&options, &detector, &layout, as_path(folder, "folder"), report,
                                    sizeof report, &failure));
  return from_text(report);
}
