"""
    Trainer(examples...; threads = 1, settings...)

The run of [`train_flow`](@ref), for you to drive as you would a [`Sampler`](@ref).
"""
struct Trainer <: Run
    handle::Handle{knell_trainer}
    pool::Pool
end

function start_trainer(create, inputs...; threads = 1, settings...)
    options = Settings(knell_training_options, knell_training_options_init, settings)
    handle, pool = start_run(knell_trainer, knell_trainer_free, threads, create, inputs..., options)
    return Trainer(handle, pool)
end

function Trainer(parameters::AbstractMatrix, data::AbstractMatrix; keywords...)
    size(parameters, 2) == size(data, 2) ||
        refuse("parameters and data must each have a column for a pair")
    inputs = (reals(parameters)..., reals(data)..., size(data, 2))
    return start_trainer(knell_trainer_create, inputs...; keywords...)
end

function Trainer(observatory::Observatory, layout::TdiLayout, priors = mbhb_priors(); keywords...)
    raw = raw_priors(priors, MBHB_PARAMETERS)
    inputs = (observatory.settings, layout.settings, raw, length(raw))
    return start_trainer(knell_mbhb_create_trainer, inputs...; keywords...)
end

Trainer(case::Case; keywords...) =
    start_trainer(knell_case_create_trainer, case.handle; keywords...)

function step!(trainer::Trainer)
    call(knell_trainer_step, trainer.handle)
    return trainer
end

"""
    progress(trainer)

Gives `rounds_done`, `rounds`, `examples`, `training_loss`, `validation_loss` and
`best_validation_loss`.
"""
progress(trainer::Trainer) =
    obtain(knell_training_progress, knell_trainer_get_progress, trainer.handle)

function isfinished(trainer::Trainer)
    (; rounds_done, rounds) = progress(trainer)
    return rounds_done == rounds
end

save_checkpoint(trainer::Trainer, path) = call(knell_trainer_write, trainer.handle, path)
load_checkpoint!(trainer::Trainer, path) =
    obtain(Int64, knell_trainer_read, trainer.handle, path) != 0

"""
    Flow(path)
    Flow(trainer)

A trained flow, from a .safetensors file or the best of a [`Trainer`](@ref) so far. One of black
holes is for [`fit_model`](@ref), and one of your own pairs for [`flow_draws`](@ref). Threads may
share it.
"""
struct Flow <: Owner
    handle::Handle{knell_flow}
    parameter_count::Int64
    data_count::Int64
end

function make_flow(create, source)
    handle = Handle(knell_flow, knell_flow_free, create, source)
    parameter_count = Ref{Int64}()
    data_count = obtain(Int64, knell_flow_get_shape, handle, parameter_count)
    return Flow(handle, parameter_count[], data_count)
end

Flow(path::AbstractString) = make_flow(knell_flow_read, path)
Flow(trainer::Trainer) = make_flow(knell_trainer_create_flow, trainer.handle)

function Base.show(io::IO, flow::Flow)
    print(io, "Flow(", flow.parameter_count, " parameters, given ", flow.data_count, " data)")
end

"Writes a flow to a .safetensors file, atomically."
write_flow(path::AbstractString, flow::Flow) = call(knell_flow_write, flow.handle, path)

"""
    train_flow(parameters, data; keywords...)
    train_flow(observatory, layout, priors = mbhb_priors(); keywords...)
    train_flow(case; keywords...)

Learns a posterior by flow matching, and gives the [`Flow`](@ref) with the least validation loss.
The first form takes matrices with a column for each of 200 or more pairs. The others simulate black
holes as they go.

# Keywords
- `seed`, `rounds`, `batch_size`, `learning_rate`, and `path` (`:trig` or `:linear`).
- `width`, `blocks`, `embedding_width`, `embedding_blocks`: the sizes of the networks.
- `threads`, `on_progress`, `checkpoint`, `checkpoint_interval_s`: as for [`fit_model`](@ref).
- `output`: a .safetensors file for the flow.
"""
function train_flow(
    examples...;
    on_progress = nothing,
    output = nothing,
    checkpoint = nothing,
    checkpoint_interval_s = 60,
    settings...,
)
    isnothing(output) || call(knell_flow_check_path, output)
    trainer = Trainer(examples...; settings...)
    try
        finish!(trainer, on_progress, checkpoint, checkpoint_interval_s)
        flow = Flow(trainer)
        isnothing(output) || write_flow(output, flow)
        return flow
    finally
        close(trainer)
    end
end

"Writes [`flow_draws`](@ref) to the columns of a matrix."
function flow_draws!(draws::AbstractMatrix, flow::Flow, data; seed = 1, pool = nothing)
    size(draws, 1) == flow.parameter_count || refuse("draws must have a row for each parameter")
    outputs = writable(Float64, draws)
    call(knell_flow_draw, flow.handle, reals(data)..., seed, outputs..., pool_handle(pool))
    return draws
end

"""
    flow_draws(flow, data, count; seed = 1, pool = nothing)

Draws of the posterior given one vector of data, as the columns of a matrix.
"""
flow_draws(flow::Flow, data::AbstractVector, count::Integer; keywords...) =
    flow_draws!(Matrix{Float64}(undef, flow.parameter_count, count), flow, data; keywords...)

"""
    flow_log_density(flow, data, points; pool = nothing)

The flow's log density given one vector of data, at a vector or at each column of a matrix.
"""
function flow_log_density(flow::Flow, data, points::AbstractVecOrMat; pool = nothing)
    return map_points(points, 1:flow.parameter_count) do values, matrix
        arrays = (reals(data)..., counted(matrix)..., counted(values)...)
        call(knell_flow_evaluate, flow.handle, arrays..., pool_handle(pool))
    end
end
