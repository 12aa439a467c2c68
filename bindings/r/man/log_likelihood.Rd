\name{log_likelihood}
\alias{log_likelihood}
\alias{thread_pool}
\title{Evaluate a Built-In Likelihood}
\description{
Gives the log-likelihood ratio against noise, \eqn{(d|h) - (h|h)/2}. Many points in one call are far
faster than a call for each.
}
\usage{
log_likelihood(model, points, pool = NULL)
thread_pool(threads = 0)
}
\arguments{
  \item{model}{From \code{\link{postmerger_model}}, \code{\link{mbhb_model}} or
    \code{\link{read_case}}.}
  \item{points}{A vector for one point, or a matrix or data frame with a row for each. Values go by
    their names, and other names are ignored. Without names, they are in the order of
    \code{model$parameters}.}
  \item{pool}{From \code{thread_pool}, or \code{NULL} for R's thread alone. No result depends on
    it.}
  \item{threads}{Their number, R's included, or 0 for one on each core.}
}
\value{A number for each point. \code{thread_pool} gives threads, which \code{close} stops.}
\examples{
case <- read_case(simulate_postmerger_case(tempfile(), snr = 20, oscillators = "peak"))
points <- data.frame(
  log10_amplitude_peak = -21, log10_damping_time_peak = -2, f_peak = seq(2500, 3000, by = 100),
  alpha_peak = 0, phase_peak = 0
)
log_likelihood(case, points, thread_pool(2))
}
