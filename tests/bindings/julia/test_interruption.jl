# A sampler keeps its pool's threads alive, so their count shows whether it was freed.
function thread_count()
    Libc.systemsleep(0.05) # A thread is listed for a moment after it is joined.
    return length(readdir("/proc/self/task"))
end

model = remnant_model(inject_signal(ligo(), postmerger_waveform(REMNANT); snr = 20).strain)
GC.gc()
idle_count = thread_count()
GC.enable(false) # So that no finalizer hides a leak.

@testset "an exception in the likelihood arrives as it was, and frees the run" begin
    calls = Ref(0)
    failing(point) = (calls[] += 1) < 1000 ? gaussian(point) : throw(DomainError(thread_count()))
    thrown = @test_throws DomainError fit_model(failing, BOX; threads = 3)
    @test thrown.value.val == idle_count + 2
    @test calls[] == 1000
    @test thread_count() == idle_count
end

@testset "Ctrl-C stops a fit, and frees the run" begin
    Base.exit_on_sigint(false)
    for arguments in ((model, REMNANT_PRIORS), (gaussian, BOX))
        steps = Ref(0)
        function on_progress(_)
            # Julia takes the signal on a thread of its own, which the pause lets run.
            (steps[] += 1) == 3 && @ccall kill(getpid()::Cint, Base.SIGINT::Cint)::Cint
            steps[] >= 3 && Libc.systemsleep(0.1)
            return steps[] < 10
        end
        @test_throws InterruptException fit_model(arguments...; threads = 3, on_progress)
        @test thread_count() == idle_count
    end
    Base.exit_on_sigint(true)
end

@testset "a refused setting leaves no threads" begin
    @refused fit_model(gaussian, BOX; threads = 3, particles = 1) "particles"
    @test thread_count() == idle_count
end

@testset "the garbage collector frees a sampler" begin
    @noinline abandon() = (Sampler(model, REMNANT_PRIORS; threads = 3); nothing)
    abandon()
    @test thread_count() == idle_count + 2
    GC.enable(true)
    GC.gc()
    @test thread_count() == idle_count
end
