\name{postmerger_model}
\alias{postmerger_model}
\alias{spectral_peaks}
\alias{reconstruct_signal}
\title{The Likelihood of a Neutron-Star Merger's Remnant}
\description{Makes a model for \code{\link{log_likelihood}} and \code{\link{fit_model}}.}
\usage{
postmerger_model(network, data, epoch_s, offset_s = 0,
                 oscillators = c("peak", "spiral", "2m0", "high"), gate = "auto")
spectral_peaks(model, points, pool = NULL)
reconstruct_signal(model, points, pool = NULL)
}
\arguments{
  \item{network}{From \code{\link{detector_network}}.}
  \item{data}{A matrix or list with a column for each detector. Real data are strain that holds the
    segment. Complex data are the time step times its DFT, at \code{network$frequency_hz}.}
  \item{epoch_s, offset_s}{The first sample's GPS time, as a whole number and the rest.}
  \item{oscillators}{Those to be fitted.}
  \item{gate}{Whether to ignore the data up to the merger: \code{"on"}, \code{"off"}, or
    \code{"auto"} for if they hold an inspiral.}
  \item{model}{From \code{postmerger_model}.}
  \item{points, pool}{As for \code{\link{log_likelihood}}. A reconstruction takes a fit's draws.}
}
\value{
A model is a list with its \code{parameters} and its \code{log_noise_evidence}.
\code{spectral_peaks} gives where each point's spectrum is largest, in Hz.
\code{reconstruct_signal} gives the 5\%, 50\% and 95\% quantiles of the \code{waveform}, and of the
\code{amplitude_per_hz} at \code{network$frequency_hz}.
}
\examples{
network <- detector_network(c("H1", "L1"), geocent_time_s = 1187008882, ra_rad = 3.446,
                            dec_rad = -0.408, window = "none")
source <- c(-21, -2, 2700, 0, 1)
event <- inject_signal(network, postmerger_waveform(source), add_noise = FALSE)
model <- postmerger_model(network, event$strain, 1187008882, -network$duration_s / 2, "peak")
c(log_likelihood(model, source), event$snr^2 / 2)
}
