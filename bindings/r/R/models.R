# The columns of a fit's draws are the parameters, then these, and then what a model derives.
density_columns <- c("log_likelihood", "log_prior")

parameters_among <- function(columns) columns[seq_len(match(density_columns[1], columns) - 1)]

# The C code counts on the places of the first two fields.
new_model <- function(class, handle, columns, ...) {
  fields <- list(handle = handle, parameters = parameters_among(columns), columns = columns, ...)
  structure(fields, class = c(class, "knell_model"))
}

log_likelihood <- function(model, points, pool = NULL) {
  .Call(C_log_likelihood, model, points, pool)
}

close.knell_model <- function(con, ...) invisible(.Call(C_close, con$handle))

print.knell_model <- function(x, ...) {
  cat("<", class(x)[1], ">\n", sep = "")
  writeLines(strwrap(paste("Parameters:", toString(x$parameters)), exdent = 2))
  invisible(x)
}
