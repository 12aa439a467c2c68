lines_of <- function(text) strsplit(text, "\n", fixed = TRUE)[[1]]

read_case <- function(path) {
  handle <- .Call(C_read_case, path)
  for (advisory in lines_of(.Call(C_advisories, handle))) {
    warning(warningCondition(advisory, class = "knell_advisory"))
  }
  new_model("knell_case", handle, lines_of(.Call(C_case_columns, handle)))
}

read_points <- function(case, path) {
  require_class(case, "knell_case", "case", "read_case()")
  with_columns(.Call(C_read_points, case$handle, path), case$parameters)
}

announce_case <- function(folder, report) {
  message(report, appendLF = FALSE)
  invisible(file.path(folder, "case.toml"))
}

simulate_postmerger_case <- function(folder, ..., binary = list()) {
  announce_case(folder, .Call(C_simulate_postmerger_case, folder, list(...), binary))
}

simulate_mbhb_case <- function(folder, ...,
                               observatory = knell::observatory(reference_time_s = NA),
                               layout = tdi_layout()) {
  parts <- observatory_parts(observatory)
  announce_case(folder, .Call(C_simulate_mbhb_case, folder, list(...), parts, layout))
}
