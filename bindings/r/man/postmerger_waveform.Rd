\name{postmerger_waveform}
\alias{postmerger_waveform}
\alias{resample_waveform}
\alias{inject_signal}
\alias{network_snr}
\alias{fitting_factor}
\title{Post-Merger Waveforms}
\description{
A waveform is the complex \eqn{h_+ + i h_\times}{h+ + i hx} at each sample from the merger on. The
model is a sum of one to four oscillators,
\eqn{A \exp(-t/T) \exp(i [2 \pi f t (1 + \alpha t) + \psi])}.
}
\usage{
postmerger_waveform(point, sample_count = 1024, sample_rate_hz = 16384)
resample_waveform(time_s, strain, sample_count = 1024, sample_rate_hz = 16384)
inject_signal(network, waveform, ...)
network_snr(network, waveform)
fitting_factor(network, a, b)
}
\arguments{
  \item{point}{For each oscillator: log10 A, log10 (T / s), f in Hz, alpha in 1/s and psi. Or it
    has the names of \code{\link{postmerger_priors}}.}
  \item{sample_count, sample_rate_hz}{Of the waveform. The defaults are half a default segment.}
  \item{time_s, strain}{A simulation's increasing times and complex strain.}
  \item{network}{From \code{\link{detector_network}}.}
  \item{waveform, a, b}{Waveforms. One to be injected is half a segment long.}
  \item{...}{\code{snr} or \code{scale}, \code{add_noise} and \code{seed}.}
}
\value{
\code{inject_signal} gives a list of \code{strain}, with a column for each detector, and the scaled
\code{waveform} with its \code{snr} and \code{scale}. The strain is periodic, so it is for
\code{window = "none"}. \code{fitting_factor} is the network's overlap, not maximised over time or
phase.
}
\examples{
network <- detector_network("H1", geocent_time_s = 1187008882, ra_rad = 3.446, dec_rad = -0.408)
network_snr(network, postmerger_waveform(c(-21, -2, 2700, 0, 1)))
}
