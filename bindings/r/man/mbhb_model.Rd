\name{mbhb_model}
\alias{mbhb_model}
\alias{mbhb_fast_model}
\alias{mbhb_snr}
\alias{mbhb_change_frame}
\alias{mbhb_sky}
\title{The Likelihood of a Massive Black-Hole Merger}
\description{
\code{mbhb_model} sums every bin, and is the one for \code{\link{fit_model}}. \code{mbhb_fast_model}
is for another sampler, and is accurate only near its anchors.
}
\usage{
mbhb_model(observatory, layout, data)
mbhb_fast_model(model, anchors)
mbhb_snr(model, points, pool = NULL)
mbhb_change_frame(observatory, points, to)
mbhb_sky(observatory, points, reference)
}
\arguments{
  \item{observatory, layout}{From \code{\link{observatory}} and \code{\link{tdi_layout}}.}
  \item{data}{A matrix with a column for each channel: a complex spectrum or a real series. Columns
    that have names are A and E, or X, Y and Z.}
  \item{model}{From \code{mbhb_model}.}
  \item{anchors}{Points that span the posterior, such as a fit's draws.}
  \item{points, pool}{As for \code{\link{log_likelihood}}.}
  \item{to}{The frame to go to from the other: \code{"detector"} or \code{"barycentre"}.}
  \item{reference}{The row whose eight sky images are the modes, such as the best draw's.}
}
\value{
A model is a list with its \code{parameters}, its \code{log_noise_evidence}, and \code{info}: the
segment, the band, and a fast model's \code{node_count} and \code{error}.

\code{mbhb_snr} gives a number for each point, and \code{mbhb_change_frame} a matrix.
\code{mbhb_sky} gives the \code{mode_weights}, and the \code{area_deg2} that holds 90\% of them.
}
\examples{
taiji <- observatory(reference_time_s = 100 * 86400)
layout <- tdi_layout(first_bin = 9)
source <- c(4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1)
model <- mbhb_model(taiji, layout, mbhb_simulate(taiji, layout, source, 2872))
c(log_likelihood(model, source), mbhb_snr(model, source)^2 / 2)
}
