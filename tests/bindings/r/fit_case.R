#!/usr/bin/env Rscript
# fit_case.R CASE SEED DRAWS RESULT: writes a fit's raw draws, row by row, and its result file.
library(knell)

arguments <- commandArgs(trailingOnly = TRUE)
fit <- fit_model(read_case(arguments[1]), seed = as.numeric(arguments[2]), output = arguments[4])
writeBin(c(t(fit$draws)), arguments[3])
