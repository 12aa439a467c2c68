# The actions of ../c/speed.c, through the package.
using Knell

const FLOW_DIMENSION = 4
const REMNANT = [-21.0, -2, 2700, 0, 1]
const BLACK_HOLES = [4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1]
const OBSERVED = [0.1, 0.2, 0.3, 0.4]

mutable struct Kept
    size::Float64
    path::String
    case::Case
    sampler::Sampler
    flow::Flow
    priors::NamedTuple
    vector::Vector{Float64}
    points::Matrix{Float64}
    simulated::Matrix{Float64}
    Kept() = new()
end

amount(kept) = round(Int, kept.size)

function read_points!(kept)
    kept.points = read_points(kept.case, kept.path)
    kept.vector = kept.points[:, 1]
end

function resume!(kept)
    isdefined(kept, :sampler) && close(kept.sampler)
    kept.sampler = Sampler(kept.case)
    load_checkpoint!(kept.sampler, kept.path)
end

function gaussian!(values, points)
    for i in eachindex(values)
        values[i] = -sum(abs2, view(points, :, i)) / 2
    end
end

function pairs!(kept)
    counts = reshape(0:FLOW_DIMENSION*amount(kept)-1, FLOW_DIMENSION, :)
    kept.points = sin.(counts)
    kept.simulated = kept.points + cos.(3counts) / 2
end

box(count) = (; (Symbol(:x, d) => uniform_prior(-10, 10) for d in 1:count)...)
simulate_black_holes(; settings...) = simulate_mbhb_case("simulated"; overwrite = true, settings...)

const ACTIONS = Dict(
    "simulate_postmerger" =>
        kept -> simulate_postmerger_case("simulated"; duration_s = kept.size, overwrite = true),
    "simulate_mbhb" => kept -> simulate_black_holes(layout = TdiLayout(duration_s = kept.size)),
    "foreground" =>
        kept -> simulate_black_holes(foreground = kept.path, population_size = amount(kept)),
    "case" => kept -> kept.case = Case(kept.path),
    "points" => read_points!,
    "single" => kept -> log_likelihood(kept.case, kept.vector),
    "batch" => kept -> log_likelihood(kept.case, kept.points),
    "remnant" => kept -> postmerger_waveform(REMNANT, amount(kept)),
    "frequencies" => kept -> kept.vector = 0.03 * (1:kept.size) / kept.size,
    "chirp" => kept -> mbhb_waveform(BLACK_HOLES, kept.vector),
    "fit" => kept -> fit_model(kept.case; examine = false),
    "resume" => resume!,
    "draws" => kept -> Fit(kept.sampler; examine = false),
    "write" => kept -> Fit(kept.sampler; output = kept.path),
    "dimensions" => kept -> kept.priors = box(amount(kept)),
    "sample" => kept -> fit_model(Batched(gaussian!), kept.priors; effective_draws = amount(kept)),
    "pairs" => pairs!,
    "train" => kept -> kept.flow = train_flow(kept.points, kept.simulated; rounds = 2),
    "flow_draws" => kept -> kept.points = flow_draws(kept.flow, OBSERVED, amount(kept)),
    "flow_density" => kept -> flow_log_density(kept.flow, OBSERVED, kept.points),
)

repeat_action(act::F, kept, repeats) where {F} = foreach(_ -> act(kept), 1:repeats)

function main()
    kept = Kept()
    for line in eachline(stdin)
        repeats, name, size, kept.path = split(line)
        kept.size = parse(Float64, size)
        repeat_action(ACTIONS[name], kept, parse(Int, repeats))
        println("done")
        flush(stdout)
    end
end

main()
