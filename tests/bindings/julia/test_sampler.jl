fit = fit_model(gaussian, BOX; QUICK..., seed = 3)

@testset "a Gaussian has its evidence and moments" begin
    (; verdict, log_evidence, log_evidence_error) = fit.summary
    @test verdict == :converged
    @test abs(log_evidence + log(400)) < 4log_evidence_error < 0.4
    @test [mean(fit.draws.x), spread(fit.draws.y)] ≈ [0, 1] atol = 0.2
    @test fit.draws isa NamedTuple{(:x, :y, :log_likelihood, :log_prior),NTuple{4,Vector{Float64}}}
end

@testset "the draws depend on the seed, and not on how the sampler is driven" begin
    values_at(points) = [gaussian((; x, y)) for (x, y) in eachcol(points)]
    sampler = Sampler(BOX; QUICK..., seed = 3)
    @refused Fit(sampler) "not finished" :wrong_state
    while !isfinished(sampler)
        tell!(sampler, values_at(ask(sampler)))
    end
    @test Fit(sampler).draws == fit.draws
    batched = Batched((values, points) -> values .= values_at(points))
    @test fit_model(batched, BOX; QUICK..., seed = 3, threads = 2).draws == fit.draws
    other = fit_model(gaussian, BOX; QUICK..., seed = typemax(UInt64))
    @test other.options.seed == typemax(UInt64)
    @test other.draws != fit.draws
end

@testset "each prior has its density" begin
    priors = (
        a = uniform_prior(1, 3),
        b = periodic_prior(0, 5),
        c = log_uniform_prior(1, 10),
        d = normal_prior(1.5, 2, 1.5),
        e = sine_prior(),
        f = cosine_prior(),
        g = fixed_prior(1.5),
    )
    density = [1 / 2, 1 / 5, 1 / (1.5log(10)), 1 / √(2π), sin(1.5) / 2, cos(1.5) / 2]
    @test log_prior(priors, fill(1.5, 7)) ≈ sum(log, density)
    @test repr(priors.d) == "normal_prior(1.5, 2.0, 1.5, Inf)"
    @refused uniform_prior(1, 0) "minimum is 1"
end

@testset "a cancelled fit resumes from its checkpoint" begin
    checkpoint = tempname()
    resume(on_progress, key = "") =
        fit_model(gaussian, BOX; QUICK..., seed = 3, checkpoint, on_progress, key)
    @test_throws Cancelled resume(state -> state.phase != :posterior)
    saved = read(checkpoint)
    @refused resume(nothing, "other data") "data"
    edited(point) = 2gaussian(point)
    @refused fit_model(edited, BOX; QUICK..., seed = 3, checkpoint) "another likelihood"
    @test read(checkpoint) == saved

    phases = Symbol[]
    @test resume(state -> push!(phases, state.phase)).draws == fit.draws
    @test unique(phases) == [:posterior, :finished]
end

@testset "a fit that does not converge is an exception" begin
    thrown = @test_throws NotConverged fit_model(gaussian, BOX; max_likelihood_calls = 5000)
    @test occursin("max_likelihood_calls", thrown.value.message)
    @test thrown.value.fit.summary.verdict == :call_limit
end

@testset "a faulty likelihood or setting is refused" begin
    @refused fit_model(Batched(Returns(nothing)), BOX) "NaN at point" :invalid_likelihood
    @refused fit_model(gaussian, BOX; seed = -1) "seed is -1"
    @refused fit_model(gaussian, BOX; output = "a.json") "only the fit of a case"
end
