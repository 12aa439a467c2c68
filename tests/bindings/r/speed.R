# speed.R CASE.toml POINTS.txt: the measurements of ../c/speed.c.
library(knell)

# The least CPU time of a call, among trials of at least a tenth of a second.
least_time_s <- function(action, trials) {
  time_s <- function(calls) sum(system.time(for (i in seq_len(calls)) action())[1:2])
  calls <- 1
  while (time_s(calls) < 0.1) calls <- 2 * calls
  min(replicate(trials, time_s(calls))) / calls
}

arguments <- commandArgs(trailingOnly = TRUE)
case <- read_case(arguments[1])
points <- read_points(case, arguments[2])
point <- points[1, ]

single_s <- least_time_s(function() log_likelihood(case, point), 7)
batch_s <- least_time_s(function() log_likelihood(case, points), 7)
fit_s <- least_time_s(function() fit_model(case, examine = FALSE), 3) # Up to the draws, as in C.
cat(sprintf("single_call_us %.3f\n", 1e6 * single_s))
cat(sprintf("batch_us_per_point %.3f\n", 1e6 * batch_s / nrow(points)))
cat(sprintf("fit_cpu_s %.3f\n", fit_s))
