#include <R_ext/Utils.h>
#include <string.h>

#include "entries.h"

static knell_status create_sampler(SEXP model, SEXP priors, const knell_sampler_options* options,
                                   SEXP key, const knell_pool* pool, knell_sampler** sampler,
                                   knell_error* error) {
  if (is_handle(model, HANDLE_case)) {
    return knell_case_create_sampler(GET(case, model), options, pool, sampler, error);
  }
  const prior_array stated = as_priors(priors);
  if (is_handle(model, HANDLE_postmerger)) {
    return knell_postmerger_create_sampler(GET(postmerger, model), stated.values, stated.dimension,
                                           options, pool, sampler, error);
  }
  if (is_handle(model, HANDLE_mbhb)) {
    return knell_mbhb_create_sampler(GET(mbhb, model), stated.values, stated.dimension, options,
                                     pool, sampler, error);
  }
  const char* text = as_text(key, "key");
  return knell_sampler_create(stated.values, stated.dimension, options, text, (int64_t)strlen(text),
                              pool, sampler, error);
}

/* `model` is NULL for a likelihood that is written in R. */
SEXP r_create_sampler(SEXP model, SEXP priors, SEXP settings, SEXP key, SEXP pool) {
  READ(options, sampler_options, R_NilValue);
  if (is_handle(model, HANDLE_case)) {
    check(knell_case_get_sampler_options(GET(case, model), &options, &failure));
  }
  read_record(&sampler_options_record, settings, &options);
  MAKE(sampler, sampler, create_sampler, model, priors, &options, key, pool_or_null(pool));
  UNPROTECT(1);
  return sampler;
}

static knell_sampler_options options_of(SEXP sampler) {
  READ(options, sampler_options, R_NilValue);
  check(knell_sampler_get_options(GET(sampler, sampler), &options, &failure));
  return options;
}

SEXP r_sampler_options(SEXP sampler) {
  const knell_sampler_options options = options_of(sampler);
  return from_record(&sampler_options_record, &options);
}

SEXP r_ask(SEXP sampler, SEXP dimension) {
  R_CheckUserInterrupt();
  const int64_t width = as_count(dimension, "dimension");
  const int64_t capacity = options_of(sampler).particles * width;
  double* points = scratch(capacity);
  int64_t count;
  check(knell_sampler_ask(GET(sampler, sampler), points, capacity, &count, &failure));
  return from_rows(points, count, width);
}

SEXP r_tell(SEXP sampler, SEXP log_likelihood) {
  const numbers told = as_reals(log_likelihood, "the log-likelihood");
  check(knell_sampler_tell(GET(sampler, sampler), told.values, told.length, &failure));
  return R_NilValue;
}

SEXP r_step(SEXP sampler) {
  /* R itself would look only after a thousand turns of its loop. */
  R_CheckUserInterrupt();
  check(knell_sampler_step(GET(sampler, sampler), &failure));
  return R_NilValue;
}

SEXP r_progress(SEXP sampler) {
  knell_progress progress;
  check(knell_sampler_get_progress(GET(sampler, sampler), &progress, &failure));
  return from_record(&progress_record, &progress);
}

static knell_summary summary_of(SEXP sampler) {
  knell_summary summary;
  check(knell_sampler_get_summary(GET(sampler, sampler), &summary, &failure));
  return summary;
}

SEXP r_summary(SEXP sampler) {
  const knell_summary summary = summary_of(sampler);
  return from_record(&summary_record, &summary);
}

SEXP r_draws(SEXP sampler) {
  const knell_summary summary = summary_of(sampler);
  const int64_t length = summary.draw_count * summary.column_count;
  double* cells = scratch(length);
  const knell_status status =
      knell_sampler_get_draws(GET(sampler, sampler), cells, length, &failure);
  SEXP parts = PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"table", "why_unconverged", ""}));
  if (status == KNELL_NOT_CONVERGED) {
    put(parts, 1, from_text(failure.message));
  } else {
    check(status);
  }
  put(parts, 0, from_rows(cells, summary.draw_count, summary.column_count));
  UNPROTECT(1);
  return parts;
}

SEXP r_save_checkpoint(SEXP sampler, SEXP path) {
  check(knell_checkpoint_write(GET(sampler, sampler), as_path(path, "path"), &failure));
  return R_NilValue;
}

SEXP r_load_checkpoint(SEXP sampler, SEXP path) {
  int64_t found;
  check(knell_checkpoint_read(GET(sampler, sampler), as_path(path, "path"), &found, &failure));
  return Rf_ScalarLogical(found != 0);
}
