create_sampler <- function(model, priors = NULL, ..., threads = 1, key = "") {
  if (inherits(model, "knell_case")) {
    if (!is.null(priors)) refuse("a case has its own priors; change them in its file")
  } else if (inherits(model, "knell_model")) {
    if (is.null(priors) && inherits(model, "knell_mbhb")) priors <- mbhb_priors()
    priors <- match_priors(priors, model$parameters)
  } else if (is.null(model) || is.function(model)) {
    check_priors(priors)
  } else {
    refuse("model must be a built-in model, a case, or a function")
  }
  is_built_in <- inherits(model, "knell_model")
  columns <- if (is_built_in) model$columns else c(names(priors), density_columns)
  if (anyDuplicated(columns)) refuse("no parameter may be named log_likelihood or log_prior")

  pool <- thread_pool(threads)
  handle <- NULL
  on.exit(if (is.null(handle)) close(pool))
  handle <- .Call(C_create_sampler, if (is_built_in) model$handle, priors, list(...), key, pool)
  fields <- list(
    handle = handle, pool = pool, model = model, key = key, columns = columns,
    parameters = parameters_among(columns), options = .Call(C_sampler_options, handle)
  )
  structure(fields, class = "knell_sampler")
}

sampler_handle <- function(sampler) {
  if (!inherits(sampler, "knell_sampler")) refuse("sampler must come from create_sampler()")
  .subset2(sampler, "handle")
}

close.knell_sampler <- function(con, ...) {
  .Call(C_close, con$handle)
  close(con$pool)
}

print.knell_sampler <- function(x, ...) {
  cat("<knell_sampler: ", describe_progress(sampler_progress(x)), ">\n", sep = "")
  invisible(x)
}

sampler_ask <- function(sampler) {
  points <- .Call(C_ask, sampler_handle(sampler), length(sampler$parameters))
  with_columns(points, sampler$parameters)
}

sampler_tell <- function(sampler, log_likelihood) {
  invisible(.Call(C_tell, sampler_handle(sampler), log_likelihood))
}

vectorised <- function(log_likelihood) {
  structure(match.fun(log_likelihood), class = c("knell_vectorised", "function"))
}

evaluate_function <- function(log_likelihood, points) {
  if (nrow(points) == 0) {
    return(numeric())
  }
  if (inherits(log_likelihood, "knell_vectorised")) {
    return(log_likelihood(points))
  }
  vapply(seq_len(nrow(points)), function(row) log_likelihood(points[row, ]), 0)
}

sampler_step <- function(sampler) {
  handle <- sampler_handle(sampler)
  model <- .subset2(sampler, "model")
  if (is.function(model)) {
    sampler_tell(sampler, evaluate_function(model, sampler_ask(sampler)))
  } else {
    .Call(C_step, handle)
  }
  invisible()
}

sampler_progress <- function(sampler) .Call(C_progress, sampler_handle(sampler))

describe_progress <- function(progress) {
  sprintf(
    "%3.0f%%, %s, %.0f likelihood calls", 100 * progress$fraction_done, progress$phase,
    progress$likelihood_calls
  )
}

save_checkpoint <- function(sampler, path) {
  invisible(.Call(C_save_checkpoint, sampler_handle(sampler), path))
}

load_checkpoint <- function(sampler, path) {
  is_new <- sampler_progress(sampler)$likelihood_calls == 0
  is_known_by_values <- is.function(sampler$model) && !nzchar(sampler$key)
  # The library then compares this batch with the checkpoint's first.
  if (is_new && is_known_by_values && isTRUE(file.exists(path))) sampler_step(sampler)
  invisible(.Call(C_load_checkpoint, sampler_handle(sampler), path))
}
