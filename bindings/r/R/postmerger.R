all_oscillators <- c("peak", "spiral", "2m0", "high")
oscillator_quantities <- c("log10_amplitude", "log10_damping_time", "f", "alpha", "phase")

postmerger_parameters <- function(oscillators) {
  is_known <- length(oscillators) > 0 && all(oscillators %in% all_oscillators)
  if (!is_known || anyDuplicated(oscillators)) {
    refuse("oscillators must be different ones of ", toString(all_oscillators))
  }
  c(outer(oscillator_quantities, oscillators, paste, sep = "_"))
}

predict_binary <- function(...) .Call(C_predict_binary, list(...))

postmerger_priors <- function(..., oscillators = c("peak", "spiral", "2m0", "high"),
                              preset = "default", truncate_sigma = NA) {
  records <- .Call(C_postmerger_priors, list(...), as.list(oscillators), preset, truncate_sigma)
  named_priors(records, postmerger_parameters(oscillators))
}

postmerger_waveform <- function(point, sample_count = 1024, sample_rate_hz = 16384) {
  if (!is.null(names(point))) {
    parameters <- matrix(postmerger_parameters(all_oscillators), ncol = length(all_oscillators))
    is_named <- apply(parameters, 2, function(own) any(own %in% names(point)))
    if (!any(is_named)) refuse("the point names none of ", toString(parameters))
    point <- as_point(point, c(parameters[, is_named]))
  }
  .Call(C_postmerger_waveform, point, sample_rate_hz, sample_count)
}

resample_waveform <- function(time_s, strain, sample_count = 1024, sample_rate_hz = 16384) {
  .Call(C_resample, time_s, strain, sample_rate_hz, sample_count)
}

postmerger_model <- function(network, data, epoch_s, offset_s = 0,
                             oscillators = c("peak", "spiral", "2m0", "high"), gate = "auto") {
  handle <- network_handle(network)
  columns <- c(postmerger_parameters(oscillators), density_columns, "spectral_peak")
  series <- detector_columns(network, data)
  # A likelihood keeps its own copy, so the network stays free for other data.
  for (i in seq_along(series)) .Call(C_set_data, handle, i - 1, epoch_s, offset_s, series[[i]])
  likelihood <- .Call(C_postmerger, handle, gate)
  new_model("knell_postmerger", likelihood, columns,
    network = network, log_noise_evidence = .Call(C_postmerger_noise_evidence, likelihood)
  )
}

postmerger_points <- function(model, points) {
  require_class(model, "knell_postmerger", "model", "postmerger_model()")
  as_points(points, model$parameters)
}

spectral_peaks <- function(model, points, pool = NULL) {
  points <- postmerger_points(model, points)
  .Call(C_spectral_peaks, model$handle, points, pool)
}

reconstruct_signal <- function(model, points, pool = NULL) {
  points <- postmerger_points(model, points)
  curves <- .Call(C_reconstruct, model$handle, model$network$handle, points, pool)
  lapply(curves, with_columns, c("lower", "median", "upper"))
}
