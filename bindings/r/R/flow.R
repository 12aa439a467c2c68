as_flow <- function(handle) structure(handle, class = "knell_flow")

read_flow <- function(path) as_flow(.Call(C_read_flow, path))

write_flow <- function(flow, path) invisible(.Call(C_write_flow, flow, path))

close.knell_flow <- function(con, ...) invisible(.Call(C_close, con))

print.knell_flow <- function(x, ...) {
  shape <- .Call(C_flow_shape, x)
  cat(sprintf("<knell_flow of %.0f parameters, given %.0f data>\n", shape[1], shape[2]))
  invisible(x)
}

flow_draws <- function(flow, data, count, seed = 1, pool = NULL) {
  .Call(C_flow_draws, flow, data, count, seed, pool)
}

flow_log_density <- function(flow, data, points, pool = NULL) {
  .Call(C_flow_log_density, flow, data, if (is.list(points)) as.matrix(points) else points, pool)
}

describe_training <- function(state) {
  sprintf("round %.0f of %.0f, loss %.4f", state$rounds_done, state$rounds, state$validation_loss)
}

training_run <- function(trainer) {
  list(
    step = function() .Call(C_train, trainer),
    progress = function() .Call(C_training_progress, trainer),
    is_finished = function(state) state$rounds_done == state$rounds,
    describe = describe_training,
    save = function(path) .Call(C_save_trainer, trainer, path),
    load = function(path) .Call(C_load_trainer, trainer, path)
  )
}

create_trainer <- function(examples, settings, pool) {
  if (inherits(examples, "knell_case")) {
    return(.Call(C_case_trainer, examples$handle, settings, pool))
  }
  has <- function(...) is.list(examples) && setequal(names(examples), c(...))
  if (has("parameters", "data")) {
    pairs <- lapply(examples, as.matrix)
    return(.Call(C_pair_trainer, pairs$parameters, pairs$data, settings, pool))
  }
  if (!has("observatory", "layout", "priors")) {
    refuse(
      "examples must be a case, a list of parameters and data, or a list of an observatory, a ",
      "layout and priors"
    )
  }
  parts <- observatory_parts(examples$observatory)
  priors <- match_priors(examples$priors, mbhb_parameters)
  .Call(C_mbhb_trainer, parts, examples$layout, priors, settings, pool)
}

train_flow <- function(examples, ..., threads = 1, progress = interactive(), output = NULL,
                       checkpoint = NULL, checkpoint_interval_s = 60) {
  if (!is.null(output)) .Call(C_check_flow_path, output)
  pool <- thread_pool(threads)
  on.exit(close(pool))
  trainer <- create_trainer(examples, list(...), pool)
  on.exit(.Call(C_close, trainer), add = TRUE)
  run_to_end(training_run(trainer), progress, checkpoint, checkpoint_interval_s)
  flow <- as_flow(.Call(C_trained_flow, trainer))
  if (!is.null(output)) write_flow(flow, output)
  flow
}
