single_precision = 1e-4 # In ln L.
network = ligo()
waveform = postmerger_waveform(REMNANT)
quiet = inject_signal(network, waveform; add_noise = false)
model = remnant_model(quiet.strain)
source = collect(REMNANT)
points = source .+ [0, 0, 1, 0, 0] .* (1:64)'

@testset "the waveform is a damped oscillator" begin
    t = (0:1023) / 16384
    @test waveform ≈ @. 1e-21 * exp(-t / 0.01 + im * (2π * 2700t * (1 + t) + 1))
    @test postmerger_waveform!(zeros(ComplexF64, 1024), source) == waveform
    @test resample_waveform(t, waveform)[1:900] ≈ waveform[1:900] rtol = 0.01
end

@testset "without noise, the source has ln L = SNR^2 / 2" begin
    @test network_snr(network, waveform) ≈ quiet.snr
    @test log_likelihood(model, REMNANT) ≈ quiet.snr^2 / 2 atol = single_precision
    @test log_noise_evidence(model) ≈ -quiet.snr^2 / 2
    @test fitting_factor(network, waveform, -2waveform) ≈ -1
end

@testset "a gate takes a little of the SNR, from the data and the model alike" begin
    place = (epoch_s = 1187008882, offset_s = -0.0625)
    gated = PostmergerModel(network, quiet.strain; place..., oscillators = [:peak], gate = :on)
    @test -log_noise_evidence(gated) < 0.995 * quiet.snr^2 / 2
    @test log_likelihood(gated, REMNANT) ≈ -log_noise_evidence(gated) rtol = 0.01
end

@testset "a spectrum, or named columns, give the same" begin
    transform = cispi.(-2 .* frequencies_hz(network) .* (0:2047)' ./ 16384)
    spectrum = [sum(transform .* column'; dims = 2)[:] / 16384 for column in eachcol(quiet.strain)]
    named = remnant_model((L1 = spectrum[2], H1 = spectrum[1]))
    @test log_likelihood(named, source) ≈ quiet.snr^2 / 2 atol = single_precision
end

@testset "four times the PSD halves the SNR" begin
    (; frequency_hz, psd_per_hz) = noise_curve("aLIGO")
    snr(curve) = network_snr(ligo(noise = (H1 = curve, L1 = curve)), waveform)
    @test snr((; frequency_hz, psd_per_hz = 4psd_per_hz)) ≈ snr("aLIGO") / 2
end

@testset "turning psi by 45 degrees trades the polarisations" begin
    response(psi_rad) = detector_response("H1"; ra_rad = 3, dec_rad = 0, psi_rad, gps_time_s = 1e9)
    @test response(π / 4).f_plus ≈ response(0).f_cross
end

@testset "points may be in any container" begin
    singly = [log_likelihood(model, point) for point in eachcol(points)]
    @test allunique(singly)
    @test log_likelihood(model, points; pool = Pool(2)) == singly
    @test log_likelihood(model, view(points, :, 1:2:64)) == singly[1:2:64]
    @test log_likelihood(model, Int.(points)) == singly
    table = NamedTuple{reverse(keys(REMNANT))}(Tuple(points[row, :] for row in 5:-1:1))
    @test log_likelihood(model, table) == singly
    @test isempty(log_likelihood(model, zeros(5, 0)))
end

@testset "the form in place allocates nothing" begin
    allocated(values, model, points) = @allocated log_likelihood!(values, model, points)
    values = zeros(64)
    allocated(values, model, points)
    @test allocated(values, model, points) == 0
    @test values == log_likelihood(model, points)
end

@testset "threads share a likelihood, and keep their errors apart" begin
    @test Threads.nthreads() > 1
    expected = log_likelihood(model, points)
    function evaluates(index)
        spoiled = copy(points)
        spoiled[1, index] = NaN
        message(values) = try log_likelihood(model, values) catch failure failure.message end
        return all(_ -> message(points) == expected, 1:100), message(spoiled)
    end
    found = fetch.([Threads.@spawn evaluates(index) for index in 1:8])
    @test all(first, found)
    @test last.(found) == last.(evaluates.(1:8))
    @test allunique(last.(found))
end

@testset "a fit finds the signal" begin
    event = inject_signal(network, waveform; snr = 30, seed = 2)
    noisy = remnant_model(event.strain)
    (; draws) = fit_model(noisy, REMNANT_PRIORS; QUICK...)
    @test draws.log_likelihood ≈ log_likelihood(noisy, draws)
    @test draws.log_prior ≈ log_prior(REMNANT_PRIORS, draws)
    peak_hz = draws.spectral_peak
    @test mean(peak_hz) ≈ spectral_peaks(noisy, source) atol = 4spread(peak_hz)
    median = reconstruct_signal(noisy, draws).waveform[:, 2]
    @test fitting_factor(network, median, event.waveform) > 0.98
end

@testset "the priors follow the prediction" begin
    paper = postmerger_priors(; BINARY..., preset = :paper)
    @test paper.f_peak.mean == predict_binary(; BINARY...).f_peak_hz
    @test paper.phase_2m0.kind == :periodic
end

@testset "bad input is refused with its cause" begin
    @refused log_likelihood(model, (; f_peak = 1.0)) "lack log10_amplitude_peak"
    @refused log_likelihood(model, permutedims(points)) "64 values; expected 5"
    @refused log_likelihood!(zeros(32), model, points) "32 values for 64 points"
    @refused log_likelihood!(view(zeros(128), 1:2:128), model, points) "contiguous"
    @refused ligo(duration = 1) r"no setting duration;.*duration_s"
    @refused Network(["H9"]; SKY...) "H9"
    @refused fit_model(model, merge(REMNANT_PRIORS, BOX)) "no parameter x"
end

@testset "a closed model is refused, and so is its copy" begin
    copied = deepcopy(model)
    close(model)
    close(model)
    @refused log_likelihood(model, source) "closed"
    @refused log_likelihood(copied, source) "closed"
end

@testset "the estimated PSD holds a tone's power" begin
    tone = cospi.(2 * 100 * (0:32*1024-1) / 1024 .+ 0.1)
    (; frequency_hz, psd_per_hz) = estimate_noise(tone; sample_rate_hz = 1024, merger_s = 16)
    @test frequency_hz == 0:512
    @test frequency_hz[argmax(psd_per_hz)] == 100
    @test sum(psd_per_hz) ≈ 0.5 rtol = 0.15
    @refused estimate_noise(tone[1:512]; sample_rate_hz = 1024, merger_s = 0.25) "too little"
end
