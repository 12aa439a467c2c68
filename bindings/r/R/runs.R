clock_s <- function() .subset2(proc.time(), "elapsed")

# Makes `action` run at most once in each interval.
throttled <- function(action, interval_s) {
  last_s <- clock_s()
  function(...) {
    if (clock_s() - last_s >= interval_s) {
      action(...)
      last_s <<- clock_s()
    }
    NULL
  }
}

as_progress_function <- function(progress, describe) {
  if (is.function(progress)) {
    return(progress)
  }
  if (isTRUE(progress)) {
    return(throttled(function(state) message("knell: ", describe(state)), 1))
  }
  if (!isFALSE(progress)) refuse("progress must be TRUE, FALSE or a function")
  function(state) NULL
}

# `run` is a list of the functions step, progress, is_finished, describe, save and load.
run_to_end <- function(run, progress, checkpoint, checkpoint_interval_s) {
  on_progress <- as_progress_function(progress, run$describe)
  save_if_due <- function() NULL
  if (!is.null(checkpoint)) {
    run$load(checkpoint)
    # Only now, so that a checkpoint which is refused stays as it was.
    on.exit(run$save(checkpoint))
    save_if_due <- throttled(function() run$save(checkpoint), checkpoint_interval_s)
  }
  state <- run$progress()
  while (!run$is_finished(state)) {
    run$step()
    state <- run$progress()
    save_if_due()
    if (isFALSE(on_progress(state))) fail("knell_cancelled", "the run was cancelled")
  }
}
