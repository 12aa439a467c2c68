as_prior <- function(fields) structure(fields, class = "knell_prior")

new_prior <- function(kind, minimum, maximum, mean = 0, sigma = 1) {
  fields <- list(kind = kind, minimum = minimum, maximum = maximum, mean = mean, sigma = sigma)
  .Call(C_log_prior, list(fields), matrix(0, 0, 1)) # The library checks it.
  as_prior(fields)
}

prior_uniform <- function(minimum, maximum) new_prior("uniform", minimum, maximum)
prior_periodic <- function(minimum, maximum) new_prior("periodic", minimum, maximum)
prior_log_uniform <- function(minimum, maximum) new_prior("log-uniform", minimum, maximum)
prior_sine <- function(minimum = 0, maximum = pi) new_prior("sine", minimum, maximum)
prior_cosine <- function(minimum = -pi / 2, maximum = pi / 2) new_prior("cosine", minimum, maximum)
prior_fixed <- function(value) new_prior("fixed", value, value)

prior_normal <- function(mean, sigma, minimum = -Inf, maximum = Inf) {
  new_prior("normal", minimum, maximum, mean, sigma)
}

print.knell_prior <- function(x, ...) {
  bounds <- sprintf("from %g to %g", x$minimum, x$maximum)
  detail <- switch(x$kind,
    fixed = sprintf("at %g", x$minimum),
    normal = sprintf("of mean %g and sigma %g, %s", x$mean, x$sigma, bounds),
    bounds
  )
  cat("<", x$kind, " prior ", detail, ">\n", sep = "")
  invisible(x)
}

named_priors <- function(records, parameters) {
  stats::setNames(lapply(records, as_prior), parameters)
}

check_priors <- function(priors) {
  if (!is.list(priors) || !all(vapply(priors, inherits, NA, "knell_prior"))) {
    refuse("priors must be a list of priors, such as list(x = prior_uniform(0, 1))")
  }
  parameters <- names(priors)
  if (is.null(parameters) || !all(nzchar(parameters)) || anyDuplicated(parameters)) {
    refuse("each of the priors must have a name of its own")
  }
}

# Puts priors in the order of a model's parameters.
match_priors <- function(priors, parameters) {
  check_priors(priors)
  unknown <- setdiff(names(priors), parameters)
  if (length(unknown) > 0) {
    refuse("the model has no parameter ", toString(unknown), "; it has ", toString(parameters))
  }
  priors[match_parameters(names(priors), parameters, "priors")]
}

log_prior <- function(priors, points) {
  check_priors(priors)
  .Call(C_log_prior, priors, as_points(points, names(priors)))
}
