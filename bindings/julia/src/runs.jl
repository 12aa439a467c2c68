"Work that goes by steps on a `pool` of its own: a [`Sampler`](@ref) or a [`Trainer`](@ref)."
abstract type Run <: Owner end

"A run's `on_progress` returned `false`."
struct Cancelled <: Exception end

"Gives a handle, from a function whose last input is a pool, and that pool."
function start_run(::Type{T}, free, threads, create, inputs...) where {T}
    pool = Pool(threads)
    try
        return Handle(T, free, create, inputs..., pool.handle), pool
    catch
        close(pool)
        rethrow()
    end
end

function Base.close(run::Run)
    finalize(run.handle)
    close(run.pool)
end

Base.deepcopy_internal(::Run, ::IdDict) = refuse("a run is copied through a checkpoint")

function step_to_end!(after_step, run::Run, on_progress)
    while !isfinished(run)
        step!(run)
        GC.safepoint() # Where a Ctrl-C is thrown.
        after_step()
        isnothing(on_progress) && continue
        on_progress(progress(run)) === false && throw(Cancelled())
    end
end

function finish!(run::Run, on_progress, checkpoint, interval_s)
    isnothing(checkpoint) && return step_to_end!(Returns(nothing), run, on_progress)
    load_checkpoint!(run, checkpoint) # One that is refused stays as it was.
    saved_s = Ref(time())
    try
        step_to_end!(run, on_progress) do
            time() - saved_s[] >= interval_s || return
            save_checkpoint(run, checkpoint)
            saved_s[] = time()
        end
    finally
        save_checkpoint(run, checkpoint)
    end
end
