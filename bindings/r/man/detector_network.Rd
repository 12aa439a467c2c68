\name{detector_network}
\alias{detector_network}
\alias{detector_response}
\alias{noise_curve}
\alias{estimate_noise}
\title{Ground Detectors}
\description{A network watches one place in the sky for one segment, centred on the merger.}
\usage{
detector_network(detectors, ..., noise = list())
detector_response(detector, ra_rad, dec_rad, psi_rad, gps_time_s)
noise_curve(name)
estimate_noise(strain, sample_rate_hz, merger_s, duration_s = 0.125)
}
\arguments{
  \item{detectors, detector}{Of H1, L1, V1, K1, ET1, ET2, ET3, CE and NEMO.}
  \item{...}{\code{geocent_time_s}, \code{ra_rad} and \code{dec_rad} are required. The others are
    \code{psi_rad}, \code{duration_s} (0.125), \code{sample_rate_hz} (16384),
    \code{minimum_frequency_hz} (500), \code{maximum_frequency_hz} (4990), \code{roll_off_s}, and
    \code{window}, which is \code{"tukey"}, or \code{"none"} for periodic data.}
  \item{noise}{Curves in place of the detectors' own, in a list named by detector. Each is a
    curve's name, or a data frame of \code{frequency_hz} and the one-sided \code{psd_per_hz}.}
  \item{ra_rad, dec_rad, psi_rad, gps_time_s}{The source's place, polarisation angle and time.}
  \item{name}{aLIGO, aLIGO_O4_high, A+, AdV, KAGRA, ET-D, CE or NEMO.}
  \item{strain, sample_rate_hz}{At least 1 s of strain, which may have gaps of NaN or zeros.}
  \item{merger_s, duration_s}{The merger's time from the first sample, and the length of its
    segment, which the estimate leaves out.}
}
\value{
A network is a list, for reading only, of its settings, its \code{sample_count}, and the
\code{frequency_hz} of its band. \code{detector_response} gives \code{f_plus}, \code{f_cross} and
\code{delay_s}. \code{noise_curve} and \code{estimate_noise} give a data frame, for \code{noise}.
}
\examples{
detector_network(c("H1", "L1"), geocent_time_s = 1187008882, ra_rad = 3.446, dec_rad = -0.408,
                 noise = list(H1 = "A+"))
detector_response("H1", 3.446, -0.408, 0, 1187008882)
}
