mbhb_parameters <- c(
  "chirp_mass", "mass_ratio", "chi_1", "chi_2", "coalescence_time", "phase", "luminosity_distance",
  "theta_jn", "ecliptic_latitude", "ecliptic_longitude", "psi"
)
mbhb_derived <- c(
  "detector_time", "detector_latitude", "detector_longitude", "detector_psi", "sky_mode"
)

observatory <- function(..., noise = NULL) {
  fields <- c(.Call(C_observatory, list(...)), list(noise = as_noise_table(noise)))
  structure(fields, class = "knell_observatory")
}

# The form that the C code takes.
observatory_parts <- function(observatory) {
  require_class(observatory, "knell_observatory", "observatory", "observatory()")
  noise <- observatory[["noise"]]
  list(observatory[names(observatory) != "noise"], noise$frequency_hz, noise$psd_per_hz)
}

observatory_psd <- function(observatory, frequency_hz) {
  psd <- .Call(C_observatory_psd, observatory_parts(observatory), frequency_hz)
  data.frame(frequency_hz, with_columns(psd, c("AE", "T")))
}

tdi_layout <- function(...) .Call(C_tdi_layout, list(...))

mbhb_priors <- function() named_priors(.Call(C_mbhb_priors), mbhb_parameters)

mbhb_waveform <- function(point, frequency_hz) {
  made <- .Call(C_mbhb_waveform, as_point(point, mbhb_parameters), frequency_hz)
  # data.frame() would take longer than the waveform.
  table <- list2DF(c(list(frequency_hz = as.vector(frequency_hz)), made[1:3]))
  attr(table, "peak_frequency_hz") <- made$peak_frequency_hz
  table
}

mbhb_response <- function(observatory, point, frequency_hz, time_origin_s = 0) {
  point <- as_point(point, mbhb_parameters)
  made <- .Call(C_mbhb_response, observatory_parts(observatory), point, frequency_hz, time_origin_s)
  with_columns(t(made), c("X", "Y", "Z"))
}

channel_names <- function(count) if (count == 3) c("X", "Y", "Z") else c("A", "E")

mbhb_simulate <- function(observatory, layout, point, length, noise_seed = NULL) {
  if (!is.null(point)) point <- as_point(point, mbhb_parameters)
  data <- .Call(C_mbhb_simulate, observatory_parts(observatory), layout, point, length, noise_seed)
  with_columns(data, channel_names(ncol(data)))
}

new_mbhb_model <- function(handle) {
  info <- .Call(C_mbhb_info, handle)
  new_model("knell_mbhb", handle, c(mbhb_parameters, density_columns, mbhb_derived),
    info = info, log_noise_evidence = info$log_noise_evidence
  )
}

mbhb_model <- function(observatory, layout, data) {
  channels <- channel_names(.Call(C_tdi_layout, layout)$channel_count)
  if (!is.null(colnames(data))) {
    data <- as.matrix(data[, match_parameters(colnames(data), channels, "the data")])
  }
  new_mbhb_model(.Call(C_mbhb, observatory_parts(observatory), layout, data))
}

mbhb_points <- function(model, points) {
  require_class(model, "knell_mbhb", "model", "mbhb_model()")
  as_points(points, model$parameters)
}

mbhb_fast_model <- function(model, anchors) {
  anchors <- mbhb_points(model, anchors)
  new_mbhb_model(.Call(C_mbhb_fast, model$handle, anchors))
}

mbhb_snr <- function(model, points, pool = NULL) {
  points <- mbhb_points(model, points)
  .Call(C_mbhb_snr, model$handle, points, pool)
}

mbhb_change_frame <- function(observatory, points, to) {
  points <- as_points(points, mbhb_parameters)
  with_columns(.Call(C_change_frame, observatory_parts(observatory), points, to), mbhb_parameters)
}

mbhb_sky <- function(observatory, points, reference) {
  .Call(C_mbhb_sky, observatory_parts(observatory), as_points(points, mbhb_parameters), reference)
}
