\name{mbhb_waveform}
\alias{mbhb_waveform}
\alias{mbhb_response}
\alias{mbhb_simulate}
\alias{mbhb_priors}
\title{Signals of Massive Black-Hole Binaries}
\description{
IMRPhenomD, and an observatory's response to it. A point has the redshifted \code{chirp_mass} in
solar masses, \code{mass_ratio}, \code{chi_1}, \code{chi_2}, \code{coalescence_time} in seconds,
\code{phase}, \code{luminosity_distance} in Mpc, \code{theta_jn}, \code{ecliptic_latitude},
\code{ecliptic_longitude} and \code{psi}.
}
\usage{
mbhb_waveform(point, frequency_hz)
mbhb_response(observatory, point, frequency_hz, time_origin_s = 0)
mbhb_simulate(observatory, layout, point, length, noise_seed = NULL)
mbhb_priors()
}
\arguments{
  \item{point}{A vector, by name or in that order. To simulate no signal, \code{NULL}.}
  \item{frequency_hz}{Frequencies.}
  \item{observatory, layout}{From \code{\link{observatory}} and \code{\link{tdi_layout}}.}
  \item{time_origin_s}{Of the Fourier transform.}
  \item{length}{The number of bins or samples.}
  \item{noise_seed}{Adds Gaussian noise, unless it is \code{NULL}.}
}
\value{
\code{mbhb_waveform} gives a data frame of the amplitude \eqn{A}, the phase \eqn{\Phi} and the time
from coalescence, with the attribute \code{peak_frequency_hz}. The face-on strain is
\eqn{A \exp(-i [\Phi + 2 \pi f t_c + 2 \phi_c])}.

\code{mbhb_response} gives a complex matrix of X, Y and Z per Hz, and \code{mbhb_simulate} a matrix
with a column for each channel. \code{mbhb_priors} gives those of Table 1 of arXiv:2407.07125.
}
\examples{
source <- c(4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1)
mbhb_waveform(source, c(1e-3, 1e-2))
mbhb_response(observatory(), source, c(1e-3, 1e-2))
}
