#!/usr/bin/env julia
# fit_case.jl CASE SEED DRAWS RESULT: writes a fit's raw draws, row by row, and its result file.
using Knell

fit = fit_model(Case(ARGS[1]); seed = parse(UInt64, ARGS[2]), output = ARGS[4])
write(ARGS[3], stack(collect(fit.draws); dims = 1))
