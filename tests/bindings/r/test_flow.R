set.seed(1)
parameters <- matrix(rnorm(8000), ncol = 2)
# Given these data, the first parameter is N(d / 2, 1 / 2), and the second keeps its prior.
pairs <- list(parameters = parameters, data = parameters[, 1] + rnorm(4000))
small <- list(width = 32, blocks = 2, embedding_width = 32, embedding_blocks = 1, batch_size = 128)
train <- function(examples, ...) do.call(train_flow, c(list(examples, ...), small))
flow <- train(pairs, rounds = 30)
draws <- flow_draws(flow, 1.5, 2000)

test("a flow of pairs learns a known posterior", {
  expect_near(colMeans(draws), c(0.75, 0), 0.15)
  expect_near(apply(draws, 2, sd), c(sqrt(0.5), 1), 0.15)
  exact <- dnorm(draws[, 1], 0.75, sqrt(0.5), log = TRUE) + dnorm(draws[, 2], log = TRUE)
  expect_near(mean(flow_log_density(flow, 1.5, draws[1:200, ]) - exact[1:200]), 0, 0.1)
  stopifnot(!identical(flow_draws(flow, 1.5, 2000, seed = 2), draws))
  expect_failure(flow_draws(flow, c(1, 2), 10), "data")
  expect_failure(train(list(parameters = parameters, data = 1:300)), "a row for a pair")
})

test("training that is cancelled resumes to the same flow, which a file keeps", {
  checkpoint <- tempfile()
  output <- tempfile(fileext = ".safetensors")
  resume <- function(...) train(pairs, rounds = 30, checkpoint = checkpoint, output = output, ...)
  until_20 <- function(state) state$rounds_done < 20
  expect_failure(resume(progress = until_20), "cancelled", "knell_cancelled")
  resume(progress = function(state) stopifnot(state$rounds_done > 20))
  stopifnot(identical(flow_draws(read_flow(output), 1.5, 2000), draws))
})

path <- suppressMessages(simulate_mbhb_case(tempfile()))
case <- read_case(path)
exact <- quick_fit(case, examine = FALSE)

test("the built-in flow's draws are near the posterior, and the command's", {
  fit <- fit_model(case, method = "flow-only", seed = 5)
  stopifnot(fit$verdict == "approximate", is.nan(fit$log_evidence))
  chirp_mass <- fit$draws$chirp_mass
  expect_near(median(chirp_mass), mean(exact$draws$chirp_mass), 4 * sd(chirp_mass))
  ours <- tempfile(fileext = ".dat")
  theirs <- tempfile(fileext = ".dat")
  fit_model(case, method = "flow-only", seed = 5, output = ours)
  command("fit", path, "--method flow-only --seed 5 --out", theirs)
  stopifnot(tools::md5sum(ours) == tools::md5sum(theirs))
})

test("a fit of arrays can start from the flow", {
  model <- black_hole_model(noise_seed = 1)
  fit <- quick_fit(model, method = "flow")
  stopifnot(fit$verdict == "converged", fit$diagnostics$started_from_flow)
  expect_near(mean(fit$draws$chirp_mass), 4e5, 4 * sd(fit$draws$chirp_mass))
})

test("a flow of one's own takes the built-in one's place", {
  priors <- replace(mbhb_priors(), "chirp_mass", list(prior_uniform(1e5, 2e5)))
  own <- train(list(observatory = taiji, layout = spectrum_layout, priors = priors), rounds = 1)
  model <- black_hole_model()
  expect_failure(fit_model(model, method = "flow-only", flow = own), "chirp_mass")
  expect_failure(fit_model(case, method = "flow-only", flow = flow), "black")
})
