\name{train_flow}
\alias{train_flow}
\alias{read_flow}
\alias{write_flow}
\alias{flow_draws}
\alias{flow_log_density}
\title{Learn a Posterior by Flow Matching}
\description{
A flow is trained once on simulations, and then gives an approximate posterior for any data like
them. One of black holes is for the \code{flow} of \code{\link{fit_model}}. One of your own pairs is
for \code{flow_draws} and \code{flow_log_density}.
}
\usage{
train_flow(examples, ..., threads = 1, progress = interactive(), output = NULL,
           checkpoint = NULL, checkpoint_interval_s = 60)
read_flow(path)
write_flow(flow, path)
flow_draws(flow, data, count, seed = 1, pool = NULL)
flow_log_density(flow, data, points, pool = NULL)
}
\arguments{
  \item{examples}{A list of the matrices \code{parameters} and \code{data}, with a row for each of
    200 or more pairs. Or, for black holes that are simulated on the way, a case or a list of an
    \code{observatory}, a \code{layout} and \code{priors}.}
  \item{...}{\code{seed}, \code{rounds}, \code{batch_size}, \code{learning_rate}, \code{path}
    (\code{"trig"} or \code{"linear"}), and the networks' \code{width}, \code{blocks},
    \code{embedding_width} and \code{embedding_blocks}.}
  \item{threads, checkpoint, checkpoint_interval_s}{As for \code{\link{fit_model}}.}
  \item{progress}{As for \code{\link{fit_model}}. A function is given a list of \code{rounds_done},
    \code{rounds}, \code{examples}, \code{training_loss}, \code{validation_loss} and
    \code{best_validation_loss}.}
  \item{output, path}{A file of weights, which ends in \file{.safetensors}.}
  \item{flow}{From \code{train_flow} or \code{read_flow}.}
  \item{data}{A vector like one row of the training data.}
  \item{count, seed}{Of the draws.}
  \item{points}{A vector for one point, or a matrix with a row for each. A flow keeps no names, so
    values are in the order of its training.}
  \item{pool}{As for \code{\link{log_likelihood}}.}
}
\value{
\code{train_flow} gives the flow with the least validation loss. \code{flow_draws} gives a matrix
with a row for each draw.
}
\examples{
x <- rnorm(2000)
pairs <- list(parameters = x, data = x + rnorm(2000))
flow <- train_flow(pairs, rounds = 10, width = 32, embedding_width = 32)
mean(flow_draws(flow, data = 2, count = 1000)) # The exact posterior's is 1.
}
