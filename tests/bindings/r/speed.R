# The actions of ../c/speed.c, through the package.
library(knell)

flow_dimension <- 4
remnant <- c(-21, -2, 2700, 0, 1)
black_holes <- c(4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1)
observed <- c(0.1, 0.2, 0.3, 0.4)

kept <- new.env()
simulate_black_holes <- function(...) simulate_mbhb_case("simulated", overwrite = TRUE, ...)
gaussian <- vectorised(function(rows) -rowSums(rows^2) / 2)

actions <- list(
  simulate_postmerger = function() {
    simulate_postmerger_case("simulated", duration_s = size, overwrite = TRUE)
  },
  simulate_mbhb = function() simulate_black_holes(layout = tdi_layout(duration_s = size)),
  foreground = function() simulate_black_holes(foreground = path, population_size = size),
  case = function() kept$case <- read_case(path),
  points = function() {
    kept$points <- read_points(kept$case, path)
    kept$first <- kept$points[1, ]
  },
  single = function() log_likelihood(kept$case, kept$first),
  batch = function() log_likelihood(kept$case, kept$points),
  remnant = function() postmerger_waveform(remnant, size),
  frequencies = function() kept$frequency_hz <- 0.03 * seq_len(size) / size,
  chirp = function() mbhb_waveform(black_holes, kept$frequency_hz),
  fit = function() fit_model(kept$case, examine = FALSE),
  resume = function() {
    if (!is.null(kept$sampler)) close(kept$sampler)
    kept$sampler <- create_sampler(kept$case)
    load_checkpoint(kept$sampler, path)
  },
  draws = function() sampler_result(kept$sampler, examine = FALSE),
  write = function() sampler_result(kept$sampler, output = path),
  dimensions = function() {
    kept$priors <- sapply(paste0("x", seq_len(size)), \(.) prior_uniform(-10, 10), simplify = FALSE)
  },
  sample = function() fit_model(gaussian, kept$priors, effective_draws = size),
  pairs = function() {
    counts <- matrix(seq_len(flow_dimension * size) - 1, ncol = flow_dimension, byrow = TRUE)
    kept$pairs <- list(parameters = sin(counts), data = sin(counts) + cos(3 * counts) / 2)
  },
  train = function() kept$flow <- train_flow(kept$pairs, rounds = 2),
  flow_draws = function() kept$points <- flow_draws(kept$flow, observed, size),
  flow_density = function() flow_log_density(kept$flow, observed, kept$points)
)

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  words <- strsplit(line, " ")[[1]]
  act <- actions[[words[2]]]
  size <- as.numeric(words[3])
  path <- words[4]
  for (i in seq_len(as.numeric(words[1]))) act()
  cat("done\n")
}
