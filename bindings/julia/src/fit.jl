"""
    Fit(sampler; output = nothing, examine = true, sampling_time_s = 0)

The result of a finished [`Sampler`](@ref).

- `draws`: a column table of equal weights, with the parameters, `log_likelihood`, `log_prior`, and
  what a built-in model derives.
- `summary`: `verdict`, `log_evidence`, `log_evidence_error`, `effective_draws`, `likelihood_calls`
  and more. For a built-in model, the evidence is the Bayes factor against noise. An `MbhbModel`
  adds its diagnostics, such as `search_snr` and `started_from_flow`.
- `options`: the sampler's settings, with those that the library chose.
- `description`: for a case, the command's summary with its warnings. Otherwise it is empty.
"""
struct Fit
    draws::NamedTuple
    summary::NamedTuple
    options::NamedTuple
    description::String
end

"A run ended, but its draws and evidence are not fit for use. They are in `fit`."
struct NotConverged <: Exception
    message::String
    fit::Fit
end

Base.showerror(io::IO, failure::NotConverged) = print(io, "NotConverged: ", failure.message)

function check_output(model, path)
    isnothing(path) && return
    model isa Case || refuse("only the fit of a case can be written to output")
    call(knell_result_check_path, path)
end

"Gives the library's summary of a case's fit, and its message about a file of unconverged draws."
function report_on_case(sampler::Sampler, path, sampling_time_s)
    inputs = (sampler.model.handle, sampler.handle, sampling_time_s, sampler.pool.handle)
    result = Handle(knell_result, knell_result_free, knell_result_create, inputs...)
    try
        description = text_of(knell_result_describe, result)
        isnothing(path) && return description, nothing
        arguments = (result, path, sampler.pool.handle)
        return description, call_tolerating(KNELL_NOT_CONVERGED, knell_result_write, arguments...)
    finally
        finalize(result)
    end
end

function summary_of(sampler::Sampler)
    summary = obtain(knell_summary, knell_sampler_get_summary, sampler.handle)
    sampler.model isa MbhbModel || return summary
    diagnostics = obtain(knell_mbhb_diagnostics, knell_mbhb_get_diagnostics, sampler.handle)
    return merge(summary, diagnostics)
end

function Fit(sampler::Sampler; output = nothing, examine = true, sampling_time_s = 0.0)
    check_output(sampler.model, output)
    summary = summary_of(sampler)
    cells = Matrix{Float64}(undef, summary.column_count, summary.draw_count)
    arguments = (sampler.handle, counted(cells)...)
    why_unconverged = call_tolerating(KNELL_NOT_CONVERGED, knell_sampler_get_draws, arguments...)
    is_reported = sampler.model isa Case && (examine || !isnothing(output))
    description, file_message =
        is_reported ? report_on_case(sampler, output, sampling_time_s) : ("", nothing)
    options = record(options_in_force(sampler.handle))
    fit = Fit(column_table(sampler.columns, cells), summary, options, description)
    isnothing(why_unconverged) || throw(NotConverged(something(file_message, why_unconverged), fit))
    return fit
end

function Base.show(io::IO, fit::Fit)
    (; verdict, draw_count, column_count) = fit.summary
    print(io, "Fit(", verdict, ", ", draw_count, " draws of ", column_count, " columns)")
end

function Base.show(io::IO, ::MIME"text/plain", fit::Fit)
    println(io, fit)
    isempty(fit.description) || return print(io, chomp(fit.description))
    rounded(name) = round(fit.summary[name]; digits = 3)
    print(io, "ln Z = ", rounded(:log_evidence), " ± ", rounded(:log_evidence_error))
end

"""
    fit_model(case; keywords...)
    fit_model(model, priors; keywords...)
    fit_model(log_likelihood, priors; keywords...)

Samples a posterior and gives a [`Fit`](@ref), or throws [`NotConverged`](@ref).

`priors` is a named tuple, which an `MbhbModel` may go without. Your own `log_likelihood` takes a
named tuple of the same names, or is [`Batched`](@ref). If it throws, or on Ctrl-C, the run is freed
and the exception goes on to you.

# Keywords
- `seed`, `particles`, `effective_draws`, `max_likelihood_calls`: the sampler's settings.
- `method = :exact`: for black holes, `:flow` gives the same posterior but starts from a trained
  flow's draws, and `:flow_only` gives `effective_draws` of those approximate draws and no evidence.
- `flow`: a [`Flow`](@ref) in place of the built-in one for Taiji.
- `threads = 1`: the library's own, or 0 for one on each core. The result does not depend on them.
- `on_progress`: takes [`progress`](@ref) after each step. `false` throws [`Cancelled`](@ref).
- `checkpoint`: a file to resume from. It is saved every `checkpoint_interval_s = 60`, and however
  the run ends. For your own likelihood, a checkpoint is refused under another string `key`.
  Without a key, it is refused if the first batch's values differ, so a noisy likelihood needs one.
- `output`: for a case, a result file that ends in .json, .hdf5, .h5 or .dat.
- `examine = true`: for a case, whether to make the `description`, which checks the posterior as the
  command does. That adds about a tenth to the time. An `output` always has it.
"""
function fit_model(
    model,
    priors...;
    on_progress = nothing,
    output = nothing,
    examine = true,
    checkpoint = nothing,
    checkpoint_interval_s = 60,
    settings...,
)
    check_output(model, output)
    started_s = time()
    sampler = Sampler(model, priors...; settings...)
    try
        finish!(sampler, on_progress, checkpoint, checkpoint_interval_s)
        return Fit(sampler; output, examine, sampling_time_s = time() - started_s)
    finally
        close(sampler)
    end
end
