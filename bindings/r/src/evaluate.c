/* Densities at given points. */

#include "entries.h"

SEXP r_log_prior(SEXP priors, SEXP points) {
  const prior_array stated = as_priors(priors);
  const point_rows rows = as_points(points);
  SEXP values = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(knell_prior_evaluate(stated.values, stated.dimension, rows.values, rows.length,
                             REAL(values), rows.count, &failure));
  UNPROTECT(1);
  return values;
}

static knell_status evaluate(SEXP model, point_rows rows, double* values, const knell_pool* pool) {
  if (is_handle(model, HANDLE_postmerger)) {
    return knell_postmerger_evaluate(GET(postmerger, model), rows.values, rows.length, values,
                                     rows.count, pool, &failure);
  }
  if (is_handle(model, HANDLE_mbhb)) {
    return knell_mbhb_evaluate(GET(mbhb, model), rows.values, rows.length, values, rows.count, pool,
                               &failure);
  }
  return knell_case_evaluate(GET(case, model), rows.values, rows.length, values, rows.count, pool,
                             &failure);
}

SEXP r_log_likelihood(SEXP model, SEXP points, SEXP pool) {
  const point_rows rows = as_points(points);
  SEXP values = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(evaluate(model, rows, REAL(values), pool_or_null(pool)));
  UNPROTECT(1);
  return values;
}
