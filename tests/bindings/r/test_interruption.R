# A sampler keeps its pool's threads alive, so their count shows whether it was freed.
thread_count <- function() {
  Sys.sleep(0.05) # A thread is listed for a moment after it is joined.
  length(dir("/proc/self/task"))
}
idle_count <- thread_count()
model <- remnant_model(inject_signal(ligo(), postmerger_waveform(remnant), snr = 20)$strain)

test("an error in the likelihood arrives as it was, and frees the run", {
  calls <- 0
  ours <- errorCondition("broken", class = "ours")
  failing <- vectorised(function(points) {
    calls <<- calls + 1
    if (calls < 3) {
      return(gaussian(points))
    }
    stopifnot(thread_count() == idle_count + 2)
    stop(ours)
  })
  caught <- tryCatch(fit_model(failing, box, threads = 3), ours = identity)
  stopifnot(identical(caught, ours), calls == 3, thread_count() == idle_count)
})

test("Ctrl-C stops a fit at once, and frees the run", {
  for (arguments in list(list(model, remnant_priors), list(gaussian, box))) {
    steps <- 0
    press <- function(state) {
      steps <<- steps + 1
      if (steps == 3) tools::pskill(Sys.getpid(), tools::SIGINT)
    }
    settings <- list(threads = 3, progress = press)
    caught <- tryCatch(do.call(fit_model, c(arguments, settings)), interrupt = identity)
    stopifnot(inherits(caught, "interrupt"), steps == 3, thread_count() == idle_count)
  }
})

test("a refused setting leaves no threads", {
  expect_failure(fit_model(gaussian, box, threads = 3, particles = 1), "particles")
  stopifnot(thread_count() == idle_count)
})

test("the garbage collector frees a sampler", {
  sampler <- create_sampler(model, remnant_priors, threads = 3)
  stopifnot(thread_count() == idle_count + 2)
  rm(sampler)
  gc()
  stopifnot(thread_count() == idle_count)
})

test("the C code protects its values from the garbage collector", {
  calls <- function() {
    list(
      mbhb_priors(), tdi_layout(domain = "time"), inject_signal(model$network, rep(1e-22i, 1024)),
      log_likelihood(model, rev(remnant)), tryCatch(prior_uniform(1, 0), error = conditionMessage)
    )
  }
  expected <- calls()
  compiler::enableJIT(0)
  gctorture2(20)
  found <- calls()
  gctorture2(0)
  stopifnot(identical(found, expected))
})
