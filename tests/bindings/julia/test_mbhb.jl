@testset "the early inspiral has the leading order's amplitude and time" begin
    f = [1e-6, 2e-6]
    wave = mbhb_waveform(BLACK_HOLES, f)
    mass_s = 4e5 * 4.925491e-6
    @test wave.amplitude_per_hz[2] / wave.amplitude_per_hz[1] ≈ 2^(-7 / 6) rtol = 0.005
    @test wave.time_s ≈ -5 / 256 * mass_s^(-5 / 3) * (π * f) .^ (-8 / 3) rtol = 0.01
end

@testset "a spectrum's E is a combination of X, Y and Z" begin
    layout = TdiLayout(first_bin = 100, time_origin_s = 0)
    (; X, Y, Z) = mbhb_response(TAIJI, BLACK_HOLES, (100:110) / 86400)
    @test mbhb_simulate(TAIJI, layout, BLACK_HOLES, 11)[:, 2] ≈ (X - 2Y + Z) / √6 rtol = 1e-6
end

@testset "without noise, the source has ln L = SNR^2 / 2" begin
    data = mbhb_simulate(TAIJI, SPECTRUM, BLACK_HOLES, 2872)
    power(psd) = 4sum(abs2.(data) ./ psd) / 86400
    frequency_hz = (9:2880) / 86400
    psd = observatory_psd(TAIJI, frequency_hz).AE
    @test log_likelihood(MbhbModel(TAIJI, SPECTRUM, data), BLACK_HOLES) ≈ power(psd) / 2

    noise = (; frequency_hz, psd_per_hz = 4psd)
    own = Observatory(reference_time_s = 100 * 86400, mission = join(["tai", "ji"]); noise)
    GC.gc() # It must hold on to its text and its table.
    @test mbhb_snr(MbhbModel(own, SPECTRUM, data), BLACK_HOLES)^2 ≈ power(4psd)
end

@testset "a time series has the same signal" begin
    layout = TdiLayout(domain = :time, channel_count = 3)
    model = MbhbModel(TAIJI, layout, mbhb_simulate(TAIJI, layout, BLACK_HOLES, 5760))
    @test log_likelihood(model, BLACK_HOLES) ≈ -log_noise_evidence(model) rtol = 1e-4
end

@testset "a blind fit finds the source" begin
    model = black_hole_model(noise_seed = 1)
    (; draws) = fit_model(model; QUICK...)
    @test mean(draws.chirp_mass) ≈ 4e5 atol = 4spread(draws.chirp_mass)
    fast = mbhb_fast_model(model, draws)
    @test maximum(abs, log_likelihood(fast, draws) - log_likelihood(model, draws)) < 0.2
    @test mbhb_change_frame(TAIJI, draws; to = :detector)[9, :] ≈ draws.detector_latitude
    sky = mbhb_sky(TAIJI, draws, argmax(draws.log_likelihood))
    @test collect(sky.mode_weights) ≈ [mean(draws.sky_mode .== mode) for mode in 0:7]
end

@testset "bad input is refused with its cause" begin
    @refused TdiLayout(domain = :space) "one of frequency, time"
    @refused MbhbModel(TAIJI, SPECTRUM, zeros(ComplexF64, 2, 100)) "a column for each"
    @refused MbhbModel(TAIJI, SPECTRUM, zeros(100, 2)) "a spectrum complex"
    @refused mbhb_waveform(setindex!(copy(BLACK_HOLES), 2, 3), [1e-3]) "chi_1"
end
