\name{create_sampler}
\alias{create_sampler}
\alias{sampler_step}
\alias{sampler_ask}
\alias{sampler_tell}
\alias{sampler_progress}
\alias{sampler_result}
\alias{save_checkpoint}
\alias{load_checkpoint}
\title{Drive the Sampler Yourself}
\description{
Repeat \code{sampler_step}, or \code{sampler_ask} and \code{sampler_tell}, until the phase is
\code{"finished"}. A sampler changes in place, and a step that fails leaves it as it was.
\code{close} frees it and its threads.
}
\usage{
create_sampler(model, priors = NULL, ..., threads = 1, key = "")
sampler_step(sampler)
sampler_ask(sampler)
sampler_tell(sampler, log_likelihood)
sampler_progress(sampler)
sampler_result(sampler, output = NULL, examine = TRUE, sampling_time_s = 0)
save_checkpoint(sampler, path)
load_checkpoint(sampler, path)
}
\arguments{
  \item{model}{As for \code{\link{fit_model}}, or \code{NULL} to ask and tell.}
  \item{priors, ..., threads, output, examine}{As for \code{\link{fit_model}}.}
  \item{key}{A string that identifies your own likelihood and its data. A checkpoint that was made
    with another is refused. Without a key, resuming compares the likelihood's values on the first
    batch, so a noisy likelihood needs one.}
  \item{sampler}{From \code{create_sampler}.}
  \item{log_likelihood}{A value for each point that was asked for.}
  \item{sampling_time_s}{The time to record in \code{output}.}
  \item{path}{The checkpoint's file, which is replaced atomically.}
}
\value{
\code{sampler_ask} gives a matrix with a row for each point, and may give none.

\code{sampler_progress} gives a list of \code{phase} (\code{"prior"},
\code{"annealing"}, \code{"posterior"} or \code{"finished"}), \code{likelihood_calls},
\code{inverse_temperature}, \code{effective_draws}, and a guess at the \code{fraction_done}.

\code{sampler_result} gives a \code{\link{knell_fit}}. \code{load_checkpoint} says whether the file
was there.
}
\examples{
sampler <- create_sampler(NULL, list(x = prior_uniform(-10, 10)))
while (sampler_progress(sampler)$phase != "finished") {
  sampler_tell(sampler, dnorm(sampler_ask(sampler)[, "x"], log = TRUE))
}
sampler_result(sampler)
close(sampler)
}
