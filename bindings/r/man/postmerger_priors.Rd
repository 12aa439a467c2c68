\name{postmerger_priors}
\alias{postmerger_priors}
\alias{predict_binary}
\title{What an Inspiral Predicts of Its Remnant}
\description{The empirical relations of Vretinaris et al. (arXiv:2501.11518), and priors from them.}
\usage{
predict_binary(...)
postmerger_priors(..., oscillators = c("peak", "spiral", "2m0", "high"),
                  preset = "default", truncate_sigma = NA)
}
\arguments{
  \item{...}{The binary: \code{chirp_mass_msun}, or \code{mass_1_msun} and \code{mass_2_msun}; and
    \code{lambda_tilde}, or \code{lambda_1} and \code{lambda_2}. \code{radius_km} and
    \code{spectral_type} are derived unless given.}
  \item{oscillators}{Those of the model.}
  \item{preset}{\code{"default"} or \code{"paper"}.}
  \item{truncate_sigma}{Where the frequencies' Gaussians are cut, or \code{NA} for the preset's
    choice.}
}
\value{
\code{predict_binary} gives a list of the frequencies, the spectral type, and three reasons for
care. \code{postmerger_priors} gives a named list of \link{priors}.
}
\examples{
predict_binary(chirp_mass_msun = 1.175, lambda_tilde = 800)$f_peak_hz
postmerger_priors(chirp_mass_msun = 1.175, lambda_tilde = 800, oscillators = "peak")
}
