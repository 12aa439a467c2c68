library(knell)
options(warn = 2)

test <- function(name, code) {
  cat(name, "\n")
  eval(substitute(code), new.env(parent = parent.frame()))
  invisible()
}

expect_near <- function(found, expected, tolerance) {
  gap <- max(Mod(found - expected))
  if (!(length(found) > 0 && gap <= tolerance)) stop("off by ", gap, "; allowed ", tolerance)
}

expect_failure <- function(code, pattern, class = "knell_invalid_input") {
  failure <- tryCatch(code, knell_error = identity)
  stopifnot(inherits(failure, class))
  if (!grepl(pattern, conditionMessage(failure))) stop("unexpected: ", conditionMessage(failure))
  invisible(failure)
}

merger_s <- 1187008882
remnant <- c(
  log10_amplitude_peak = -21, log10_damping_time_peak = -2, f_peak = 2700, alpha_peak = 1,
  phase_peak = 1
)
remnant_priors <-
  postmerger_priors(chirp_mass_msun = 1.175, lambda_tilde = 800, oscillators = "peak")

ligo <- function(...) {
  detector_network(
    c("H1", "L1"),
    geocent_time_s = merger_s, ra_rad = 3.446, dec_rad = -0.408, window = "none", ...
  )
}

remnant_model <- function(data, network = ligo()) {
  postmerger_model(network, data, merger_s, -network$duration_s / 2, "peak")
}

black_holes <- setNames(c(4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1), names(mbhb_priors()))
taiji <- observatory(reference_time_s = 100 * 86400)
spectrum_layout <- tdi_layout(first_bin = 9)

black_hole_model <- function(noise_seed = NULL) {
  data <- mbhb_simulate(taiji, spectrum_layout, black_holes, 2872, noise_seed)
  mbhb_model(taiji, spectrum_layout, data)
}

box <- list(x = prior_uniform(-10, 10), y = prior_uniform(-10, 10))
gaussian <- vectorised(function(points) rowSums(dnorm(points, log = TRUE)))

quick_fit <- function(...) fit_model(..., particles = 128, effective_draws = 500)

command <- function(...) {
  system2(file.path(Sys.getenv("KNELL_PREFIX"), "bin/knell"), c(...), stdout = TRUE)
}
