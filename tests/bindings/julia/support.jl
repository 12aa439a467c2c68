using Knell
using Test

mean(values) = sum(values) / length(values)
spread(values) = sqrt(mean(abs2.(values .- mean(values))))

"Checks that an expression throws a `KnellError` whose message matches."
macro refused(expression, pattern, status = :(:invalid_input))
    quote
        failure = (@test_throws KnellError $(esc(expression))).value
        @test failure.status == $(esc(status))
        @test occursin($(esc(pattern)), failure.message)
    end
end

const MERGER_S = 1187008882
const REMNANT = (
    log10_amplitude_peak = -21.0,
    log10_damping_time_peak = -2.0,
    f_peak = 2700.0,
    alpha_peak = 1.0,
    phase_peak = 1.0,
)
const BINARY = (chirp_mass_msun = 1.175, lambda_tilde = 800)
const REMNANT_PRIORS = postmerger_priors(; BINARY..., oscillators = ["peak"])

const SKY = (geocent_time_s = MERGER_S, ra_rad = 3.446, dec_rad = -0.408)
ligo(; settings...) = Network(["H1", "L1"]; SKY..., window = :none, settings...)

remnant_model(data) =
    PostmergerModel(ligo(), data; epoch_s = MERGER_S, offset_s = -0.0625, oscillators = ["peak"])

const BLACK_HOLES = [4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1]
const TAIJI = Observatory(reference_time_s = 100 * 86400)
const SPECTRUM = TdiLayout(first_bin = 9)

black_hole_model(; noise_seed = nothing) =
    MbhbModel(TAIJI, SPECTRUM, mbhb_simulate(TAIJI, SPECTRUM, BLACK_HOLES, 2872; noise_seed))

const BOX = (x = uniform_prior(-10, 10), y = uniform_prior(-10, 10))
gaussian(point) = -(point.x^2 + point.y^2) / 2 - log(2π)

const QUICK = (particles = 128, effective_draws = 500)

const COMMAND = joinpath(ENV["KNELL_PREFIX"], "bin", "knell")
