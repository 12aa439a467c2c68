fit <- quick_fit(gaussian, box, seed = 3)

test("a Gaussian has its evidence and moments", {
  expect_near(fit$log_evidence, -log(400), 4 * fit$log_evidence_error)
  expect_near(c(mean(fit$draws$x), sd(fit$draws$y)), c(0, 1), 0.2)
  stopifnot(fit$verdict == "converged", fit$log_evidence_error < 0.1)
})

test("the draws depend on the seed, and not on how the sampler is driven", {
  singly <- function(point) sum(dnorm(c(point[["x"]], point[["y"]]), log = TRUE))
  sampler <- create_sampler(NULL, box, particles = 128, effective_draws = 500, seed = 3)
  expect_failure(sampler_result(sampler), "not finished", "knell_wrong_state")
  while (sampler_progress(sampler)$phase != "finished") {
    points <- sampler_ask(sampler)
    sampler_tell(sampler, if (nrow(points) > 0) gaussian(points) else numeric())
  }
  stopifnot(
    identical(sampler_result(sampler)$draws, fit$draws),
    identical(quick_fit(singly, box, seed = 3, threads = 2)$draws, fit$draws),
    !identical(quick_fit(gaussian, box, seed = 4)$draws, fit$draws)
  )
})

test("a fit converts to posterior's draws", {
  draws <- posterior::as_draws_df(fit)
  stopifnot(
    posterior::is_draws_df(draws),
    identical(posterior::variables(draws), c("x", "y", "log_likelihood", "log_prior")),
    identical(draws$y, fit$draws$y),
    posterior::summarise_draws(fit, "mean")$mean[[1]] == mean(fit$draws$x),
    identical(as.data.frame(fit), fit$draws)
  )
})

test("each prior has its density", {
  priors <- list(
    a = prior_uniform(1, 3), b = prior_periodic(0, 5), c = prior_log_uniform(1, 10),
    d = prior_normal(1, 2, minimum = 1), e = prior_sine(), f = prior_cosine(), g = prior_fixed(1.5)
  )
  density <- c(1 / 2, 1 / 5, 1 / (1.5 * log(10)), 2 * dnorm(1.5, 1, 2), sin(1.5) / 2, cos(1.5) / 2)
  expect_near(log_prior(priors, rep(1.5, 7)), sum(log(density)), 1e-12)
  expect_failure(prior_uniform(1, 0), "minimum is 1")
})

test("a cancelled fit resumes from its checkpoint", {
  path <- tempfile()
  until_posterior <- function(state) state$phase != "posterior"
  resume <- function(...) quick_fit(gaussian, box, seed = 3, checkpoint = path, ...)
  expect_failure(resume(progress = until_posterior), "cancelled", "knell_cancelled")
  saved <- tools::md5sum(path)
  expect_failure(resume(key = "other data"), "data")
  edited <- vectorised(function(points) 2 * gaussian(points))
  expect_failure(quick_fit(edited, box, seed = 3, checkpoint = path), "another likelihood")
  stopifnot(tools::md5sum(path) == saved)

  phases <- character()
  resumed <- resume(progress = function(state) phases <<- c(phases, state$phase))
  stopifnot(identical(resumed$draws, fit$draws))
  stopifnot(identical(unique(phases), c("posterior", "finished")))
})

test("a noisy likelihood resumes under a key", {
  path <- tempfile()
  noisy <- vectorised(function(points) gaussian(points) + rnorm(nrow(points), sd = 0.01))
  resume <- function() quick_fit(noisy, box, checkpoint = path, key = "noisy")$draws
  stopifnot(identical(resume(), resume()))
})

test("a fit that does not converge is an error", {
  failure <- expect_failure(
    fit_model(gaussian, box, max_likelihood_calls = 5000), "max_likelihood_calls",
    "knell_not_converged"
  )
  stopifnot(failure$fit$verdict == "call-limit")
})

test("a faulty likelihood or setting is refused", {
  missing <- function(point) NA_real_
  expect_failure(fit_model(missing, box), "NaN at point", "knell_invalid_likelihood")
  expect_failure(fit_model(vectorised(sum), box), "points were asked for")
  expect_failure(fit_model(gaussian, unname(box)), "a name")
  expect_failure(fit_model(gaussian, box, seed = -1), "seed is -1")
  expect_failure(fit_model(gaussian, box, particles = 2), "particles")
  expect_failure(fit_model(gaussian, box, output = "a.json"), "only the fit of a case")
})
