"""
    Batched(log_likelihood!)

Marks a function `log_likelihood!(values, points)` that writes a value for each column of a matrix.
"""
struct Batched{F}
    log_likelihood!::F
end

"Calls a function with each point as a named tuple."
struct Pointwise{Names,F}
    log_likelihood::F
end

function (each::Pointwise{Names})(values, points) where {Names}
    for column in eachindex(values)
        point = NamedTuple{Names}(ntuple(row -> points[row, column], Val(length(Names))))
        values[column] = each.log_likelihood(point)
    end
end

"""
    Sampler(model, priors; threads = 1, settings...)
    Sampler(log_likelihood, priors; threads = 1, key = "", settings...)
    Sampler(priors; threads = 1, key = "", settings...)

A run that you drive yourself, with the arguments of [`fit_model`](@ref). Repeat [`step!`](@ref), or
in the last form [`ask`](@ref) and [`tell!`](@ref), until [`isfinished`](@ref), and then call
[`Fit`](@ref). One task at a time may use it. `close` frees it and its threads at once.
"""
struct Sampler <: Run
    handle::Handle{knell_sampler}
    pool::Pool
    model::Union{Model,Batched,Nothing}
    columns::Vector{Symbol}
    points::Matrix{Float64} # Room for the largest batch, and its values.
    values::Vector{Float64}
    has_key::Bool
end

sampler_options() = Settings(knell_sampler_options, knell_sampler_options_init)

function configure!(options::Settings; flow::Union{Flow,Nothing} = nothing, settings...)
    if !isnothing(flow)
        push!(options.referents, flow)
        options.value.flow = Base.unsafe_convert(Ptr{knell_flow}, flow.handle)
    end
    return apply!(options, settings)
end

function options_in_force(handle::Handle{knell_sampler})
    options = sampler_options()
    call(knell_sampler_get_options, handle, options)
    return options
end

function start_sampler(model, columns, threads, create, inputs...; has_key = false)
    handle, pool = start_run(knell_sampler, knell_sampler_free, threads, create, inputs...)
    room = model isa Model ? 0 : options_in_force(handle).value.particles
    points = zeros(length(parameters_among(columns)), room)
    return Sampler(handle, pool, model, columns, points, zeros(room), has_key)
end

function Sampler(case::Case; threads = 1, settings...)
    options = sampler_options()
    call(knell_case_get_sampler_options, case.handle, options)
    inputs = (case.handle, configure!(options; settings...))
    return start_sampler(case, case.columns, threads, knell_case_create_sampler, inputs...)
end

Sampler(::Case, ::NamedTuple; _...) = refuse("a case has its own priors; change them in its file")
Sampler(model::MbhbModel; keywords...) = Sampler(model, mbhb_priors(); keywords...)

function Sampler(model::Model, @nospecialize(priors::NamedTuple); threads = 1, settings...)
    raw = raw_priors(priors, model.parameters)
    inputs = (model.handle, raw, length(raw), configure!(sampler_options(); settings...))
    return start_sampler(model, column_names(model), threads, sampler_maker(model), inputs...)
end

function Sampler(
    model::Union{Batched,Nothing},
    priors::NamedTuple;
    threads = 1,
    key = "",
    settings...,
)
    columns = [names_in(priors); DENSITY_COLUMNS]
    allunique(columns) || refuse("no parameter may be named log_likelihood or log_prior")
    raw = raw_priors(priors, names_in(priors))
    bytes = Vector{UInt8}(key)
    inputs = (raw, length(raw), configure!(sampler_options(); settings...), bytes, length(bytes))
    has_key = !isempty(key)
    return start_sampler(model, columns, threads, knell_sampler_create, inputs...; has_key)
end

Sampler(priors::NamedTuple; keywords...) = Sampler(nothing, priors; keywords...)

function Sampler(log_likelihood::F, priors::NamedTuple{Names}; keywords...) where {F,Names}
    return Sampler(Batched(Pointwise{Names,F}(log_likelihood)), priors; keywords...)
end

function Base.show(io::IO, sampler::Sampler)
    print(io, "Sampler(", join(parameters_among(sampler.columns), ", "), ")")
end

"""
    ask!(points, sampler)

Writes the next batch to the first columns of a matrix, and gives a view of them. A matrix with a
column for each particle is always large enough.
"""
function ask!(points::AbstractMatrix, sampler::Sampler)
    size(points, 1) == size(sampler.points, 1) ||
        refuse("points must have a row for each parameter")
    count = obtain(Int64, knell_sampler_ask, sampler.handle, writable(Float64, points)...)
    return view(points, :, 1:count)
end

"The next batch of points, as the columns of a matrix. It may be empty."
ask(sampler::Sampler) = copy(ask!(sampler.points, sampler))

"Takes the log-likelihood of each point of the batch. `-Inf` is allowed, and `NaN` is not."
function tell!(sampler::Sampler, values::AbstractVector)
    call(knell_sampler_tell, sampler.handle, reals(values)...)
    return sampler
end

"Takes one step. If the likelihood throws, the sampler stays as it was."
function step!(sampler::Sampler)
    model = sampler.model
    if model isa Batched
        points = ask!(sampler.points, sampler)
        # The library then reports a value that the function left unwritten.
        values = fill!(view(sampler.values, 1:size(points, 2)), NaN)
        isempty(values) || model.log_likelihood!(values, points)
        tell!(sampler, values)
    else
        call(knell_sampler_step, sampler.handle)
    end
    return sampler
end

function raw_progress(sampler::Sampler)
    state = knell_progress()
    call(knell_sampler_get_progress, sampler.handle, state)
    return state
end

"""
    progress(sampler)

Gives `phase` (`:prior`, `:annealing`, `:posterior` or `:finished`), `likelihood_calls`,
`inverse_temperature`, `effective_draws`, and a guess at the `fraction_done`.
"""
progress(sampler::Sampler) = record(raw_progress(sampler))

"Whether the sampler has ended, converged or not."
isfinished(sampler::Sampler) = raw_progress(sampler).phase == KNELL_PHASE_FINISHED

"Saves the sampler's state to a file, which is replaced atomically."
save_checkpoint(sampler::Sampler, path) = call(knell_checkpoint_write, sampler.handle, path)

"Resumes from a file if there is one, and says whether there was. That of another run is refused."
function load_checkpoint!(sampler::Sampler, path)
    is_known_by_values = sampler.model isa Batched && !sampler.has_key
    if is_known_by_values && raw_progress(sampler).likelihood_calls == 0 && isfile(path)
        step!(sampler) # The library then compares this batch with the checkpoint's first.
    end
    return obtain(Int64, knell_checkpoint_read, sampler.handle, path) != 0
end
