using Random: Xoshiro

random = Xoshiro(1)
parameters = randn(random, 2, 4000)
# Given these data, the first parameter is N(d / 2, 1 / 2), and the second keeps its prior.
data = parameters[1:1, :] + randn(random, 1, 4000)
small = (width = 32, blocks = 2, embedding_width = 32, embedding_blocks = 1, batch_size = 128)
flow = train_flow(parameters, data; small..., rounds = 30)
draws = flow_draws(flow, [1.5], 2000)

@testset "a flow of pairs learns a known posterior" begin
    @test mean.(eachrow(draws)) ≈ [0.75, 0] atol = 0.15
    @test spread.(eachrow(draws)) ≈ [√0.5, 1] atol = 0.15
    some = draws[:, 1:200]
    exact = [-(x - 0.75)^2 - y^2 / 2 - log(2π * √0.5) for (x, y) in eachcol(some)]
    @test abs(mean(flow_log_density(flow, [1.5], some) - exact)) < 0.1
    @test flow_draws(flow, [1.5], 2000; seed = 2) != draws
    @refused flow_draws(flow, [1.0, 2.0], 10) "data"
    @refused train_flow(parameters, data[:, 1:300]) "a column for a pair"
end

@testset "training that is cancelled resumes to the same flow, which a file keeps" begin
    checkpoint, output = tempname(), tempname() * ".safetensors"
    resume(on_progress) =
        train_flow(parameters, data; small..., rounds = 30, checkpoint, output, on_progress)
    @test_throws Cancelled resume(state -> state.rounds_done < 20)
    resume(state -> state.rounds_done > 20)
    @test flow_draws(Flow(output), [1.5], 2000) == draws
end

path = @test_logs (:info,) simulate_mbhb_case(tempname())
case = Case(path)

@testset "the built-in flow's draws are the command's" begin
    ours, theirs = tempname() * ".dat", tempname() * ".dat"
    (; summary) = fit_model(case; method = :flow_only, seed = 5, output = ours)
    @test summary.verdict == :approximate
    @test isnan(summary.log_evidence)
    readchomp(`$COMMAND fit $path --method flow-only --seed 5 --out $theirs`)
    @test read(ours) == read(theirs)
end

@testset "a fit of arrays can start from the flow" begin
    fit = fit_model(black_hole_model(noise_seed = 1); QUICK..., method = :flow)
    @test fit.summary.started_from_flow
    @test mean(fit.draws.chirp_mass) ≈ 4e5 atol = 4spread(fit.draws.chirp_mass)
end

@testset "a flow of one's own takes the built-in one's place" begin
    priors = merge(mbhb_priors(), (; chirp_mass = uniform_prior(1e5, 2e5)))
    own = train_flow(TAIJI, SPECTRUM, priors; small..., rounds = 1)
    @refused fit_model(black_hole_model(); method = :flow_only, flow = own) "chirp_mass"
    @refused fit_model(case; method = :flow_only, flow) "black"
end
