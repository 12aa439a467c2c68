knell_version <- function() package_version(.Call(C_version))

# Refuses a library that is older, or of another major version, than the one it was compiled for.
.onLoad <- function(libname, pkgname) invisible(knell_version())

thread_pool <- function(threads = 0) structure(.Call(C_pool, threads), class = "knell_pool")

close.knell_pool <- function(con, ...) invisible(.Call(C_close, con))
