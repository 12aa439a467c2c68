# The columns of a fit's draws are the parameters, then these, and then what a model derives.
density_columns <- c("log_likelihood", "log_prior")

parameters_among <- function(columns) columns[seq_len(match(density_columns[1], columns) - 1)]

new_model <- function(class, handle, columns, ...) {
  fields <- list(handle = handle, parameters = parameters_among(columns), columns = columns, ...)
  structure(fields, class = c(class, "knell_model"))
}

log_likelihood <- function(model, points, pool = NULL) {
  if (!inherits(model, "knell_model")) refuse("model must be a built-in model or a case")
  # `$` on an object with a class would look for a method, which costs more than the rest.
  fields <- unclass(model)
  .Call(C_log_likelihood, fields$handle, as_points(points, fields$parameters), pool)
}

close.knell_model <- function(con, ...) invisible(.Call(C_close, con$handle))

print.knell_model <- function(x, ...) {
  cat("<", class(x)[1], ">\n", sep = "")
  writeLines(strwrap(paste("Parameters:", toString(x$parameters)), exdent = 2))
  invisible(x)
}
