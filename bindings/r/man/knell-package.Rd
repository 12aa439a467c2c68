\name{knell-package}
\docType{package}
\alias{knell-package}
\alias{knell}
\alias{knell_version}
\title{Bayesian Parameter Estimation for Gravitational-Wave Mergers}
\description{
Make a model with \code{\link{postmerger_model}}, \code{\link{mbhb_model}} or
\code{\link{read_case}}, or write your own log-likelihood, and pass it to \code{\link{fit_model}}.
}
\usage{
knell_version()
}
\value{The version of the knell library.}
\section{Errors}{
A failure is a condition of class \code{knell_error} with the library's message, and of one of
these classes:
\describe{
  \item{\code{knell_invalid_input}}{An argument or an input file is at fault.}
  \item{\code{knell_invalid_likelihood}}{Your likelihood gave \code{NA}, \code{NaN} or \code{Inf},
    or is zero almost everywhere.}
  \item{\code{knell_not_converged}}{The run ended, but its draws and evidence are not fit for use.
    They are in the condition's element \code{fit}.}
  \item{\code{knell_cancelled}}{A progress function returned \code{FALSE}.}
  \item{\code{knell_wrong_state}}{A call out of order.}
  \item{\code{knell_out_of_memory}, \code{knell_system_error}, \code{knell_internal_error}}{The
    rest.}
}
}
\section{Memory and random numbers}{
Models, networks, flows, pools and samplers live in the library. The garbage collector frees them,
but does not see their size, so \code{close} a large model when you are done with it. They do not
survive \code{\link{saveRDS}}, though a fit does. Forked workers can use their parent's models.

The library has its own random numbers. Pass it a \code{seed}, from 0 to \eqn{2^{53}};
\code{\link{set.seed}} has no effect.
}
\examples{
knell_version()
tryCatch(prior_uniform(1, 0), knell_invalid_input = conditionMessage)
}
\keyword{package}
