# Every failure, the C code's too, comes through here.
fail <- function(class, message, ...) {
  stop(errorCondition(message, ..., class = c(class, "knell_error")))
}

refuse <- function(...) fail("knell_invalid_input", paste0(...))

require_class <- function(x, class, name, maker) {
  if (!inherits(x, class)) refuse(name, " must come from ", maker)
}
