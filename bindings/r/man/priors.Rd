\name{priors}
\alias{priors}
\alias{prior_uniform}
\alias{prior_periodic}
\alias{prior_log_uniform}
\alias{prior_normal}
\alias{prior_sine}
\alias{prior_cosine}
\alias{prior_fixed}
\alias{log_prior}
\title{Priors}
\description{
Each function makes the prior of one parameter. The priors of a model are a named list of them.
A periodic prior is uniform with its two ends joined. The sine and cosine have those densities.
}
\usage{
prior_uniform(minimum, maximum)
prior_periodic(minimum, maximum)
prior_log_uniform(minimum, maximum)
prior_normal(mean, sigma, minimum = -Inf, maximum = Inf)
prior_sine(minimum = 0, maximum = pi)
prior_cosine(minimum = -pi / 2, maximum = pi / 2)
prior_fixed(value)

log_prior(priors, points)
}
\arguments{
  \item{minimum, maximum}{The bounds.}
  \item{mean, sigma}{Of the normal, before it is cut at the bounds.}
  \item{value}{Where the parameter is held.}
  \item{priors}{A named list of priors.}
  \item{points}{As for \code{\link{log_likelihood}}.}
}
\value{A \code{knell_prior}. \code{log_prior} gives the joint log density at each point.}
\examples{
priors <- list(x = prior_uniform(0, 4), y = prior_normal(0, 1))
log_prior(priors, c(x = 1, y = 0))
}
