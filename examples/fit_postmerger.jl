# Simulates a remnant's signal in the two LIGO detectors and fits it, all in memory.
#
#   julia fit_postmerger.jl
using Knell

merger_s = 1187008882
network = Network(
    ["H1", "L1"];
    geocent_time_s = merger_s,
    ra_rad = 3.446,
    dec_rad = -0.408,
    duration_s = 0.125,
    window = :none, # Simulated noise is periodic.
)
event = inject_signal(network, postmerger_waveform([-21, -2, 2700, 0, 1]); snr = 20)

oscillators = ["peak"]
offset_s = -0.125 / 2 # The segment is centred on the merger.
model = PostmergerModel(network, event.strain; epoch_s = merger_s, offset_s, oscillators)
priors = postmerger_priors(; chirp_mass_msun = 1.175, lambda_tilde = 800, oscillators)
fit = fit_model(model, priors)

peak_hz = fit.draws.spectral_peak
println("ln B = ", round(fit.summary.log_evidence; digits = 1))
println("spectral peak = ", round(sum(peak_hz) / length(peak_hz); digits = 1), " Hz")
