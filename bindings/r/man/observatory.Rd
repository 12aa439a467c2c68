\name{observatory}
\alias{observatory}
\alias{observatory_psd}
\alias{tdi_layout}
\title{Space Detectors and Their Data}
\description{
An observatory is a triangle of spacecraft with its noise. A layout says what an array of its data
holds, and which part is analysed. Times are in seconds from the epoch of the orbit.
}
\usage{
observatory(..., noise = NULL)
observatory_psd(observatory, frequency_hz)
tdi_layout(...)
}
\arguments{
  \item{...}{Settings; see below.}
  \item{noise}{A data frame of \code{frequency_hz} and the one-sided \code{psd_per_hz} of A and E,
    in place of the instrument's.}
  \item{observatory}{From \code{observatory}.}
  \item{frequency_hz}{Frequencies.}
}
\details{
An observatory's settings are \code{mission} (\code{"taiji"}, \code{"lisa"}, \code{"lisa-sangria"}
or \code{"tianqin"}), \code{reference_time_s}, from which a coalescence time counts,
\code{tdi_generation}, \code{confusion_years}, \code{orbit_phase_rad}, \code{rotation_phase_rad},
and \code{geometry} (\code{"barycentre"} or \code{"arrival"}).

A spectrum (\code{domain = "frequency"}) has A and E from \code{first_bin / duration_s} on. A series
(\code{domain = "time"}) has a sample every \code{step_s} from \code{time_origin_s}, of A and E or,
with \code{channel_count = 3}, of X, Y and Z. \code{start_time_s}, \code{duration_s},
\code{minimum_frequency_hz} and \code{maximum_frequency_hz} choose the part.
}
\value{
Lists of the settings with their defaults, where \code{NaN} means "not given".
\code{observatory_psd} gives a data frame with the one-sided PSD of A or E, and that of T.
}
\examples{
observatory_psd(observatory(mission = "lisa"), c(1e-3, 1e-2))
str(tdi_layout(domain = "time", step_s = 10))
}
