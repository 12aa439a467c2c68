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

/* Whether the R function as_points would give these points back as they are. */
static int is_in_order(SEXP points, SEXP parameters) {
  if (!Rf_isReal(points)) return 0;
  const int is_table = Rf_isMatrix(points);
  SEXP names = is_table ? Rf_GetColNames(Rf_getAttrib(points, R_DimNamesSymbol))
                        : Rf_getAttrib(points, R_NamesSymbol);
  if (!Rf_isNull(names)) return R_compute_identical(names, parameters, 0);
  return (is_table ? Rf_ncols(points) : XLENGTH(points)) == Rf_xlength(parameters);
}

/* Points that are in order take no R code, which would cost some microseconds a call. */
SEXP r_log_likelihood(SEXP model, SEXP points, SEXP pool) {
  enum { HANDLE, PARAMETERS };
  if (TYPEOF(model) != VECSXP || XLENGTH(model) <= PARAMETERS ||
      !Rf_inherits(model, "knell_model")) {
    refuse("model must be a built-in model or a case");
  }
  SEXP parameters = VECTOR_ELT(model, PARAMETERS);
  if (!is_in_order(points, parameters)) points = call_package("as_points", points, parameters);
  const point_rows rows = as_points(PROTECT(points));
  SEXP values = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(evaluate(VECTOR_ELT(model, HANDLE), rows, REAL(values), pool_or_null(pool)));
  UNPROTECT(2);
  return values;
}
