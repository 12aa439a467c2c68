quietly <- suppressMessages

test("a case has the command's likelihood, and a model's columns", {
  paths <- quietly(c(
    simulate_postmerger_case(tempfile(), snr = 20, oscillators = "peak"),
    simulate_mbhb_case(tempfile(), snr = 100)
  ))
  models <- list(remnant_model(matrix(0, 2048, 2)), black_hole_model())
  points <- list(remnant, black_holes)
  for (i in 1:2) {
    case <- read_case(paths[i])
    table <- tempfile()
    write.table(t(rev(points[[i]])), table, quote = FALSE, row.names = FALSE)
    expected <- as.numeric(command("loglike", paths[i], table))
    expect_near(log_likelihood(case, points[[i]]) / expected, 1, 1e-15)
    stopifnot(
      identical(read_points(case, table)[1, ], points[[i]]),
      identical(case$columns, models[[i]]$columns)
    )
  }
})

test("a case's reasons for care are warnings", {
  binary <- list(chirp_mass_msun = 1.5, lambda_tilde = 100)
  path <- quietly(simulate_postmerger_case(tempfile(), snr = 20, binary = binary))
  stopifnot(inherits(tryCatch(read_case(path), warning = identity), "knell_advisory"))
})

test("a case's fit is examined unless that is declined", {
  case <- read_case(quietly(simulate_postmerger_case(tempfile(), snr = 0, oscillators = "peak")))
  examined <- quick_fit(case)
  bare <- quick_fit(case, examine = FALSE)
  stopifnot(
    grepl("favours noise alone", examined$description), is.null(bare$description),
    identical(bare$draws, examined$draws)
  )
})

test("a fit that does not converge leaves no result", {
  case <- read_case(quietly(simulate_postmerger_case(tempfile(), snr = 20, oscillators = "peak")))
  output <- tempfile(fileext = ".json")
  expect_failure(
    fit_model(case, max_likelihood_calls = 2000, output = output), "unconverged.json",
    "knell_not_converged"
  )
  stopifnot(!file.exists(output))
  expect_failure(fit_model(case, output = "result.csv", progress = stop), "json")
  expect_failure(fit_model(case, box), "its own priors")
  expect_failure(read_case("missing.toml"), "missing.toml")
})
