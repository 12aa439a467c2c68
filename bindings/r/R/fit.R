sampling_run <- function(sampler) {
  list(
    step = function() sampler_step(sampler),
    progress = function() sampler_progress(sampler),
    is_finished = function(state) state$phase == "finished",
    describe = describe_progress,
    save = function(path) save_checkpoint(sampler, path),
    load = function(path) load_checkpoint(sampler, path)
  )
}

fit_model <- function(model, priors = NULL, ..., threads = 1, progress = interactive(),
                      output = NULL, examine = TRUE, checkpoint = NULL,
                      checkpoint_interval_s = 60) {
  check_output(model, output)
  started_s <- clock_s()
  sampler <- create_sampler(model, priors, ..., threads = threads)
  on.exit(close(sampler))
  run_to_end(sampling_run(sampler), progress, checkpoint, checkpoint_interval_s)
  sampler_result(sampler, output, examine, clock_s() - started_s)
}

check_output <- function(model, output) {
  if (is.null(output)) {
    return()
  }
  if (!inherits(model, "knell_case")) refuse("only the fit of a case can be written to output")
  .Call(C_check_result_path, output)
}

# Gives the library's summary of a case's fit, and its message about a file of unconverged draws.
report_on_case <- function(sampler, output, sampling_time_s) {
  result <- .Call(C_result, sampler$model$handle, sampler$handle, sampling_time_s, sampler$pool)
  on.exit(.Call(C_close, result))
  list(
    description = .Call(C_describe, result),
    why_unconverged = if (!is.null(output)) .Call(C_write_result, result, output, sampler$pool)
  )
}

sampler_result <- function(sampler, output = NULL, examine = TRUE, sampling_time_s = 0) {
  handle <- sampler_handle(sampler)
  check_output(sampler$model, output)
  made <- .Call(C_draws, handle)
  draws <- as.data.frame(with_columns(made$table, sampler$columns))
  fields <- list(draws = draws, options = sampler$options)
  fit <- structure(c(fields, .Call(C_summary, handle)), class = "knell_fit")
  if (inherits(sampler$model, "knell_mbhb")) fit$diagnostics <- .Call(C_mbhb_diagnostics, handle)

  report <- NULL
  if (inherits(sampler$model, "knell_case") && (examine || !is.null(output))) {
    report <- report_on_case(sampler, output, sampling_time_s)
    fit$description <- report$description
  }
  if (!is.null(made$why_unconverged)) {
    fail("knell_not_converged", c(report$why_unconverged, made$why_unconverged)[1], fit = fit)
  }
  fit
}

print.knell_fit <- function(x, ...) {
  cat(sprintf("<knell_fit: %s, %d draws of %d columns>\n", x$verdict, nrow(x$draws), ncol(x$draws)))
  if (is.null(x$description)) {
    cat(sprintf(
      "ln Z = %.3f +/- %.3f, with %.0f effective draws from %.0f likelihood calls\n",
      x$log_evidence, x$log_evidence_error, x$effective_draws, x$likelihood_calls
    ))
  } else {
    cat(x$description)
  }
  invisible(x)
}

as.data.frame.knell_fit <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(x$draws, row.names = row.names, optional = optional, ...)
}

as_draws_of_fit <- function(x, ...) posterior::as_draws_df(x$draws, ...)
