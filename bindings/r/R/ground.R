detector_response <- function(detector, ra_rad, dec_rad, psi_rad, gps_time_s) {
  unlist(.Call(C_detector_response, detector, ra_rad, dec_rad, psi_rad, gps_time_s))
}

noise_curve <- function(name) as.data.frame(.Call(C_noise_curve, name))

estimate_noise <- function(strain, sample_rate_hz, merger_s, duration_s = 0.125) {
  as.data.frame(.Call(C_estimate_noise, strain, sample_rate_hz, merger_s, duration_s))
}

# A built-in curve's name, a table, or NULL for the default.
as_noise_table <- function(noise) {
  if (is.character(noise)) noise <- noise_curve(noise)
  is_table <- is.list(noise) && length(noise[["frequency_hz"]]) > 0
  if (!is.null(noise) && !is_table) {
    refuse("noise must be a data frame of frequency_hz and psd_per_hz, or a curve's name")
  }
  noise
}

detector_network <- function(detectors, ..., noise = list()) {
  if (!is.character(detectors) || length(detectors) == 0) refuse("detectors must be their names")
  noise <- as.list(noise)
  if (sum(names(noise) %in% detectors) != length(noise)) {
    refuse("noise must be a list whose names are among ", toString(detectors))
  }
  made <- .Call(C_network, list(...))
  for (detector in detectors) {
    curve <- as_noise_table(noise[[detector]])
    .Call(C_add_detector, made$handle, detector, curve$frequency_hz, curve$psd_per_hz)
  }
  band <- .Call(C_band, made$handle)
  frequency_hz <- (band$first_bin + seq_len(band$bin_count) - 1) / made$settings$duration_s
  fields <- list(
    handle = made$handle, detectors = detectors, sample_count = band$sample_count,
    frequency_hz = frequency_hz
  )
  structure(c(fields, made$settings), class = "knell_network")
}

network_handle <- function(network) {
  require_class(network, "knell_network", "network", "detector_network()")
  network$handle
}

print.knell_network <- function(x, ...) {
  cat(sprintf(
    "<knell_network of %s: %g s at %g Hz, from %g to %g Hz>\n", toString(x$detectors),
    x$duration_s, x$sample_rate_hz, x$minimum_frequency_hz, x$maximum_frequency_hz
  ))
  invisible(x)
}

network_snr <- function(network, waveform) .Call(C_network_snr, network_handle(network), waveform)

fitting_factor <- function(network, a, b) .Call(C_fitting_factor, network_handle(network), a, b)

inject_signal <- function(network, waveform, ...) {
  made <- .Call(C_inject, network_handle(network), waveform, list(...), length(network$detectors))
  made$strain <- with_columns(made$strain, network$detectors)
  made
}

# One array for each detector, in the network's order.
detector_columns <- function(network, data) {
  if (!is.list(data)) data <- asplit(as.matrix(data), 2)
  if (!is.null(names(data))) {
    return(data[match_parameters(names(data), network$detectors, "the data")])
  }
  if (length(data) != length(network$detectors)) {
    refuse("data must have a column for each of ", toString(network$detectors))
  }
  data
}
