/* Flows and their training. */

#include <R_ext/Utils.h>

#include "entries.h"

SEXP r_pair_trainer(SEXP parameters, SEXP data, SEXP settings, SEXP pool) {
  READ(options, training_options, settings);
  const point_rows drawn = as_points(parameters);
  const point_rows simulated = as_points(data);
  if (drawn.count != simulated.count) refuse("parameters and data must each have a row for a pair");
  MAKE(trainer, trainer, knell_trainer_create, drawn.values, drawn.length, simulated.values,
       simulated.length, drawn.count, &options, pool_or_null(pool));
  UNPROTECT(1);
  return trainer;
}

SEXP r_mbhb_trainer(SEXP observatory, SEXP layout_settings, SEXP priors, SEXP settings, SEXP pool) {
  const knell_observatory detector = as_observatory(observatory);
  READ(layout, tdi_layout, layout_settings);
  READ(options, training_options, settings);
  const prior_array stated = as_priors(priors);
  MAKE(trainer, trainer, knell_mbhb_create_trainer, &detector, &layout, stated.values,
       stated.dimension, &options, pool_or_null(pool));
  UNPROTECT(1);
  return trainer;
}

SEXP r_case_trainer(SEXP analysis, SEXP settings, SEXP pool) {
  READ(options, training_options, settings);
  MAKE(trainer, trainer, knell_case_create_trainer, GET(case, analysis), &options,
       pool_or_null(pool));
  UNPROTECT(1);
  return trainer;
}

SEXP r_train(SEXP trainer) {
  R_CheckUserInterrupt();
  check(knell_trainer_step(GET(trainer, trainer), &failure));
  return R_NilValue;
}

SEXP r_training_progress(SEXP trainer) {
  knell_training_progress progress;
  check(knell_trainer_get_progress(GET(trainer, trainer), &progress, &failure));
  return from_record(&training_progress_record, &progress);
}

SEXP r_save_trainer(SEXP trainer, SEXP path) {
  check(knell_trainer_write(GET(trainer, trainer), as_path(path, "checkpoint"), &failure));
  return R_NilValue;
}

SEXP r_load_trainer(SEXP trainer, SEXP path) {
  int64_t found;
  check(knell_trainer_read(GET(trainer, trainer), as_path(path, "checkpoint"), &found, &failure));
  return Rf_ScalarLogical(found != 0);
}

SEXP r_trained_flow(SEXP trainer) {
  MAKE(flow, flow, knell_trainer_create_flow, GET(trainer, trainer));
  UNPROTECT(1);
  return flow;
}

SEXP r_read_flow(SEXP path) {
  MAKE(flow, flow, knell_flow_read, as_path(path, "path"));
  UNPROTECT(1);
  return flow;
}

SEXP r_check_flow_path(SEXP path) {
  check(knell_flow_check_path(as_path(path, "output"), &failure));
  return R_NilValue;
}

SEXP r_write_flow(SEXP flow, SEXP path) {
  check(knell_flow_write(GET(flow, flow), as_path(path, "path"), &failure));
  return R_NilValue;
}

typedef struct flow_shape {
  int64_t parameter_count, data_count;
} flow_shape;

static flow_shape shape_of(SEXP flow) {
  flow_shape shape;
  check(knell_flow_get_shape(GET(flow, flow), &shape.parameter_count, &shape.data_count, &failure));
  return shape;
}

SEXP r_flow_shape(SEXP flow) {
  const flow_shape shape = shape_of(flow);
  return from_reals((double[]){(double)shape.parameter_count, (double)shape.data_count}, 2);
}

SEXP r_flow_draws(SEXP flow, SEXP data, SEXP count, SEXP seed, SEXP pool) {
  const numbers observed = as_reals(data, "data");
  const int64_t row_count = as_count(count, "count");
  const int64_t dimension = shape_of(flow).parameter_count;
  double* cells = scratch(row_count * dimension);
  check(knell_flow_draw(GET(flow, flow), observed.values, observed.length, as_seed(seed, "seed"),
                        cells, row_count * dimension, pool_or_null(pool), &failure));
  return from_rows(cells, row_count, dimension);
}

SEXP r_flow_log_density(SEXP flow, SEXP data, SEXP points, SEXP pool) {
  const numbers observed = as_reals(data, "data");
  const point_rows rows = as_points(points);
  SEXP values = PROTECT(Rf_allocVector(REALSXP, rows.count));
  check(knell_flow_evaluate(GET(flow, flow), observed.values, observed.length, rows.values,
                            rows.length, REAL(values), rows.count, pool_or_null(pool), &failure));
  UNPROTECT(1);
  return values;
}
