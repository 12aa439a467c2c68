\name{read_case}
\alias{read_case}
\alias{read_points}
\alias{simulate_postmerger_case}
\alias{simulate_mbhb_case}
\title{Case Files}
\description{
A case is a TOML file that names the data and the priors, as the \command{knell} command takes it.
Reasons for care are warnings of class \code{knell_advisory}.
}
\usage{
read_case(path)
read_points(case, path)
simulate_postmerger_case(folder, ..., binary = list())
simulate_mbhb_case(folder, ..., observatory = knell::observatory(reference_time_s = NA),
                   layout = tdi_layout())
}
\arguments{
  \item{path}{The case's file, or a text table whose header names the parameters.}
  \item{case}{From \code{read_case}.}
  \item{folder}{A new or empty one, unless \code{overwrite = TRUE}.}
  \item{...}{\code{snr}, \code{seed}, \code{add_noise}, \code{parameters} (such as
    \code{"f_peak=2900"}), and the other fields of \code{knell_simulation_options} or
    \code{knell_mbhb_simulation_options} in \file{knell.h}.}
  \item{binary}{A list of the arguments of \code{\link{predict_binary}}.}
  \item{observatory, layout}{From \code{\link{observatory}} and \code{\link{tdi_layout}}.}
}
\value{
\code{read_case} gives a model for \code{\link{log_likelihood}} and \code{\link{fit_model}}, and
\code{read_points} a matrix. A simulation gives the path of its case's file.
}
\examples{
read_case(simulate_mbhb_case(tempfile(), snr = 100))
}
