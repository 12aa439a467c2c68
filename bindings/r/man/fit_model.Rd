\name{fit_model}
\alias{fit_model}
\alias{vectorised}
\alias{knell_fit}
\alias{as.data.frame.knell_fit}
\title{Sample a Posterior}
\description{
Gives draws of equal weight and the evidence. The same inputs and seed give the same bytes on any
number of threads, and in any of knell's languages.
}
\usage{
fit_model(model, priors = NULL, ..., threads = 1, progress = interactive(),
          output = NULL, examine = TRUE, checkpoint = NULL, checkpoint_interval_s = 60)
vectorised(log_likelihood)
}
\arguments{
  \item{model}{From \code{\link{postmerger_model}}, \code{\link{mbhb_model}} or
    \code{\link{read_case}}, or your own function from a named vector to its log-likelihood, which
    may be \code{-Inf}.}
  \item{priors}{A named list of \link{priors}. A case has its own, and a black-hole model takes
    \code{\link{mbhb_priors}} by default.}
  \item{...}{The sampler's settings, which override a case's: \code{seed}, \code{method},
    \code{flow}, \code{particles}, \code{effective_draws} and \code{max_likelihood_calls}. Also
    \code{key}, as for \code{\link{create_sampler}}.}
  \item{threads}{The library's threads, or 0 for one on each core. Your own likelihood runs on R's.}
  \item{progress}{Whether to send a message each second. Or a function, which is given
    \code{\link{sampler_progress}} after each step, and cancels the fit by returning \code{FALSE}.}
  \item{output}{For a case, a result file that ends in \file{.json}, \file{.hdf5}, \file{.h5} or
    \file{.dat}.}
  \item{examine}{For a case, whether to make the \code{description}, which checks the posterior
    as the command does. That adds about a tenth to the time. An \code{output} always has it.}
  \item{checkpoint}{A file to resume from, if it exists. It is saved at intervals, and however the
    run ends.}
  \item{checkpoint_interval_s}{Seconds between checkpoints.}
  \item{log_likelihood}{A function that takes a matrix, with a row for each point and named columns,
    and returns a value for each row.}
}
\details{
The default \code{method} is \code{"exact"}. For black holes, \code{"flow"} gives the same posterior
but starts from a trained flow's draws, and \code{"flow-only"} gives \code{effective_draws} of those
approximate draws, with no evidence. \code{flow} is from \code{\link{train_flow}} or
\code{\link{read_flow}}, in place of the built-in one for Taiji.

An error in your function, or an interrupt, frees the run and goes on to your handlers. A fit that
does not converge is an \link[=knell]{error} too.
}
\value{
A list of class \code{knell_fit}, which \code{as.data.frame} and \code{posterior::as_draws_df}
convert:
  \item{draws}{A data frame of the parameters, \code{log_likelihood}, \code{log_prior}, and what a
    built-in model derives.}
  \item{verdict}{\code{"converged"}, or \code{"approximate"} for the flow alone. In the error of a
    failed run, it is \code{"call-limit"}, \code{"evidence-disagrees"} or \code{"flow-failed"}.}
  \item{log_evidence, log_evidence_error}{For a built-in model, the Bayes factor against noise.}
  \item{effective_draws}{The least among the parameters. The draws are not one chain in order, so
    use this and not an estimate from autocorrelation.}
  \item{likelihood_calls, generations, jump_acceptance, annealing_log_evidence}{Diagnostics.}
  \item{diagnostics}{For a black-hole model: \code{search_snr}, the fast likelihood's size and
    error, and whether the fit \code{started_from_flow}.}
  \item{options}{The sampler's settings, with those that the library chose.}
  \item{description}{For a case, the command's summary with its warnings.}
}
\examples{
priors <- list(x = prior_uniform(-10, 10), y = prior_uniform(-10, 10))
gaussian <- vectorised(function(points) rowSums(dnorm(points, log = TRUE)))
fit <- fit_model(gaussian, priors, seed = 1)
c(fit$log_evidence, exact = -log(400))
if (requireNamespace("posterior")) posterior::as_draws_df(fit)
}
