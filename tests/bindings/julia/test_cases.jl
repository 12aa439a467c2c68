simulated(simulate; settings...) = @test_logs (:info,) simulate(tempname(); snr = 20, settings...)
remnant_path = simulated(simulate_postmerger_case; oscillators = "peak")

@testset "a case has the command's likelihood, and a model's columns" begin
    for (path, model, point) in (
        (remnant_path, remnant_model(zeros(2048, 2)), collect(REMNANT)),
        (simulated(simulate_mbhb_case), black_hole_model(), BLACK_HOLES),
    )
        case = Case(path)
        table = tempname()
        rows = (parameter_names(case), point)
        write(table, join([join(reverse(row), " ") * "\n" for row in rows]))
        @test read_points(case, table)[:, 1] == point
        printed = readchomp(`$COMMAND loglike $path $table`)
        @test log_likelihood(case, point) == parse(Float64, printed)
        @test case.columns == Knell.column_names(model)
    end
end

@testset "a case's reasons for care are warnings" begin
    path = simulated(simulate_postmerger_case; binary = (chirp_mass_msun = 1.5, lambda_tilde = 100))
    @test_logs (:warn, r"collapse") match_mode = :any Case(path)
end

@testset "a case's fit is examined unless that is declined" begin
    case = Case(remnant_path)
    examined, bare = (fit_model(case; QUICK..., examine) for examine in (true, false))
    @test occursin("spectral_peak", examined.description)
    @test isempty(bare.description)
    @test bare.draws == examined.draws
end

@testset "a fit that does not converge leaves no result" begin
    case = Case(remnant_path)
    output = tempname() * ".hdf5"
    @test_throws r"unconverged\.hdf5" fit_model(case; max_likelihood_calls = 2000, output)
    @test !isfile(output)
    @refused fit_model(case, BOX) "its own priors"
    @refused Case("missing.toml") "missing.toml"
end

@testset "HDF5 leaves Julia its own curl" begin
    curl = only(filter(contains("libcurl."), Knell.Libdl.dllist()))
    @test startswith(realpath(curl), realpath(dirname(Sys.BINDIR)))
end
